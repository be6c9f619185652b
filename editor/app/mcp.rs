//! `maquette mcp`: the assistant's tools, served by the Model Context Protocol on standard input and output.
//!
//! The protocol runs on a thread of its own, and passes one call at a time to this one, which has the editor.

use std::{path::Path, sync::mpsc, thread};

use glam::UVec2;
use maquette_feature_assistant::{
    link,
    tools::{Boundary, Call, Content, INSTRUCTIONS, Reply, Serve, TOOLS},
};
use maquette_scene::{real_path, sample_name};
use maquette_shell::{Config, HeadlessDriver};
use maquette_ui::{Event, Theme};
use maquette_workbench::formats::Formats;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
        ToolAnnotations,
    },
    service::{RequestContext, ServerInitializeError},
};
use tokio::sync::oneshot;

use crate::{
    outcome::{Answer, Outcome, say},
    render::render_screenshot,
    window::user_folders,
};

struct Server(mpsc::Sender<(Call, oneshot::Sender<Reply>)>);

pub fn run(formats: &Formats, theme: Theme, file: Option<&Path>, attaches: bool) -> Outcome {
    if attaches {
        let (_, data_folder) = user_folders()
            .ok_or("there is no data folder to find a window by: set MAQUETTE_DATA")?;
        return serve(|call| link::forward(&data_folder, &call));
    }
    let document = file.filter(|file| !file.is_dir());
    let folder = match file
        .filter(|file| sample_name(file).is_none())
        .map(real_path)
    {
        Some(folder) if document.is_none() => folder,
        Some(file) => file.parent().unwrap_or(&file).to_owned(),
        None => std::env::current_dir()?,
    };
    let boundary = Boundary::around(&folder);
    if boundary.folder().is_none() {
        say!(
            "warning: {} holds too much to be a project, so the assistant can use no files",
            folder.display()
        );
    }
    let config = Config {
        theme,
        seed: fastrand::u64(..),
        folder: boundary.folder().map(Path::to_owned).unwrap_or_default(),
        screenshot_renderer: Some(render_screenshot),
        ..Config::default()
    };
    maquette_feature_blender::forbid(formats, "an assistant starts no other programs");
    let mut driver = HeadlessDriver::new(formats.clone(), config, UVec2::new(1600, 900), 1.0);
    match document {
        Some(file) => driver.open(file)?,
        None => driver.run("file.new_level", "")?,
    }
    serve(|call| {
        let (reply_to, reply) = mpsc::channel();
        driver
            .editor
            .perform(Serve {
                call,
                boundary: boundary.clone(),
                reply_to,
            })
            .map_err(|error| error.to_string())?;
        driver.send(Event::Woken);
        reply
            .try_recv()
            .unwrap_or(Err("The editor gave no answer.".to_owned()))
    })
}

/// Answers calls until the client closes its end.
fn serve(mut answer: impl FnMut(Call) -> Reply) -> Outcome {
    let (sender, calls) = mpsc::channel();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let protocol = thread::spawn(move || {
        let ended = runtime.block_on(async {
            match Server(sender).serve(rmcp::transport::stdio()).await {
                Ok(service) => service
                    .waiting()
                    .await
                    .map(drop)
                    .map_err(|error| error.to_string()),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error.to_string()),
            }
        });
        // A read of standard input may still be waiting, and nothing can interrupt that.
        runtime.shutdown_background();
        ended
    });
    for (call, reply_to) in calls {
        _ = reply_to.send(answer(call));
    }
    protocol
        .join()
        .map_err(|_| "the server stopped because of a fault in Maquette")??;
    Ok(Answer::Yes)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("maquette", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = TOOLS.iter().map(|tool| {
            let annotations = ToolAnnotations::new()
                .read_only(tool.is_read_only)
                .open_world(false);
            Tool::new(tool.name, tool.description, tool.schema()).with_annotations(annotations)
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = Call {
            tool: request.name.into(),
            arguments: request.arguments.unwrap_or_default().into(),
        };
        let (reply_to, reply) = oneshot::channel();
        // If the editor has gone, so has the sender, and the wait below fails.
        _ = self.0.send((call, reply_to));
        let result = match reply
            .await
            .map_err(|_| ErrorData::internal_error("the editor has stopped", None))?
        {
            Ok(Content::Json(value)) => CallToolResult::structured(value),
            Ok(Content::Picture(png)) => {
                CallToolResult::success(vec![ContentBlock::image(png, "image/png")])
            }
            Err(message) => CallToolResult::error(vec![ContentBlock::text(message)]),
        };
        Ok(result.into())
    }
}
