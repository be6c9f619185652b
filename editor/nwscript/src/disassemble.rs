//! A compiled script as text, for one whose source is lost.

use std::{collections::BTreeMap, fmt::Write};

use crate::{
    bytecode::{BadBytecode, Instruction, Opcode, Operands, decode},
    program::Engine,
};

/// The column at which comments start.
const COMMENT_COLUMN: usize = 44;

/// Lists the instructions of an `.ncs` file, with labels in place of addresses. With an engine, its
/// routines have their names.
pub fn disassemble(file: &[u8], engine: Option<&Engine>) -> Result<String, BadBytecode> {
    let instructions = decode(file)?;
    let labels = labels_of(&instructions);
    let mut text = String::from("start:\n");
    for instruction in &instructions {
        if let Some(label) = labels.get(&instruction.address) {
            let gap = if label.starts_with("function") {
                "\n"
            } else {
                ""
            };
            _ = writeln!(text, "{gap}{label}:");
        }
        let code = format!(
            "    {:<12}{}",
            mnemonic(instruction),
            operands(instruction, &labels, engine)
        );
        let line = match explanation(instruction) {
            Some(comment) => format!("{code:<COMMENT_COLUMN$} // {comment}"),
            None => code,
        };
        _ = writeln!(text, "{}", line.trim_end());
    }
    Ok(text)
}

/// A name for each address that is called or jumped to. They are numbered in the order of the file.
fn labels_of(instructions: &[Instruction]) -> BTreeMap<usize, String> {
    let mut is_called = BTreeMap::<usize, bool>::new();
    for instruction in instructions {
        if let Operands::Target(address) = instruction.operands {
            *is_called.entry(address).or_default() |= instruction.opcode == Opcode::Call;
        }
    }
    let mut counts = [0; 2];
    let name = |(address, is_called): (usize, bool)| {
        let kind = usize::from(is_called);
        counts[kind] += 1;
        (
            address,
            format!("{}{}", ["label", "function"][kind], counts[kind]),
        )
    };
    is_called.into_iter().map(name).collect()
}

/// The opcode's name, with the usual letters for its types.
fn mnemonic(instruction: &Instruction) -> String {
    let is_typed = matches!(
        instruction.opcode,
        Opcode::Reserve | Opcode::Constant | Opcode::Negate
    ) || instruction.types >= 0x20;
    let types = match instruction.types {
        _ if !is_typed => "",
        0x03 => "I",
        0x04 => "F",
        0x05 => "S",
        0x06 => "O",
        0x10 | 0x30 => "EFF",
        0x11 | 0x31 => "EVT",
        0x12 | 0x32 => "LOC",
        0x13 | 0x33 => "TAL",
        0x20 => "II",
        0x21 => "FF",
        0x22 => "OO",
        0x23 => "SS",
        0x24 => "TT",
        0x25 => "IF",
        0x26 => "FI",
        0x3A => "VV",
        0x3B => "VF",
        0x3C => "FV",
        _ => "?",
    };
    format!("{}{types}", instruction.opcode.mnemonic())
}

fn operands(
    instruction: &Instruction,
    labels: &BTreeMap<usize, String>,
    engine: Option<&Engine>,
) -> String {
    match instruction.operands {
        Operands::None => String::new(),
        Operands::Int(0) if instruction.types == 0x06 => "OBJECT_SELF".to_owned(),
        Operands::Int(1) if instruction.types == 0x06 => "OBJECT_INVALID".to_owned(),
        Operands::Int(number) => number.to_string(),
        Operands::Float(number) => format!("{number:?}"),
        Operands::String(ref bytes) => format!(
            "{:?}",
            encoding_rs::WINDOWS_1252
                .decode_without_bom_handling(bytes)
                .0
        ),
        Operands::Target(address) => labels[&address].clone(),
        Operands::Cells(offset, size) => format!("{offset}, {size}"),
        Operands::Size(size) => size.to_string(),
        Operands::Routine(number, count) => {
            match engine.and_then(|engine| engine.routine_name(number)) {
                Some(name) => format!("{name}, {count}"),
                None => format!("{number}, {count}"),
            }
        }
        Operands::Destruct([all, offset, kept]) => format!("{all}, {offset}, {kept}"),
        Operands::State(globals, locals) => format!("{globals}, {locals}"),
    }
}

/// What an instruction is for, where its mnemonic does not say.
fn explanation(instruction: &Instruction) -> Option<&'static str> {
    Some(match instruction.opcode {
        Opcode::Reserve => "a new variable, or room for a result",
        Opcode::LoadLocal => "read a local",
        Opcode::StoreLocal => "write a local",
        Opcode::LoadGlobal => "read a global",
        Opcode::StoreGlobal => "write a global",
        Opcode::Drop => "drop from the stack",
        Opcode::Destruct => "keep one member",
        Opcode::SaveBase => "all that is on the stack is now global",
        Opcode::StoreState => "the code after the next jump is an action, for later",
        _ => return None,
    })
}
