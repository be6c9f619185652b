//! The mapping between the world and a rectangle of the screen.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::{Aabb, Camera, Frustum, Projection, Ray, Rect};

/// A camera, and the window pixels that it fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    camera: Camera,
    rect: Rect,
    /// From the middle of `rect` to where the line of sight passes, in pixels. Only an eye has any.
    shift: Vec2,
    /// The yaw that the key light goes round with.
    light_yaw: f32,
    world_from_view: Mat3,
    view_from_world: Mat3,
}

impl Viewpoint {
    /// `rect` is grown to one pixel if it is smaller.
    pub fn new(camera: Camera, rect: Rect) -> Self {
        let rect = Rect::new(rect.min, rect.size().max(Vec2::ONE));
        let world_from_view = camera.basis();
        Self {
            camera,
            rect,
            shift: Vec2::ZERO,
            light_yaw: camera.yaw,
            world_from_view,
            view_from_world: world_from_view.transpose(),
        }
    }

    /// The view of an eye in a headset, which sees further to one side than to the other.
    ///
    /// It shows these [`slopes`](Self::slopes), which should have the shape of `rect`, in place of
    /// what the camera's lens takes in. Its key light stays put while the head turns.
    pub fn of_eye(mut camera: Camera, rect: Rect, slopes: Rect) -> Self {
        camera.projection = Projection::Perspective;
        camera.lens.half_height = slopes.size().y * 0.5;
        let pixels_per_slope = rect.size().y / slopes.size().y;
        Self {
            shift: slopes.centre() * Vec2::new(-1.0, 1.0) * pixels_per_slope,
            light_yaw: Camera::THREE_QUARTER.yaw,
            ..Self::new(camera, rect)
        }
    }

    /// The same view, with its top left corner at another pixel.
    pub fn moved_to(self, corner: Vec2) -> Self {
        Self {
            rect: Rect::new(corner, self.rect.size()),
            ..self
        }
    }

    /// The same view, in a space whose origin is the camera's target.
    pub fn centred(mut self) -> Self {
        self.camera.target = Vec3::ZERO;
        self
    }

    /// What it shows of a plane that is a metre in front of the eye, with Y up. For an
    /// orthographic view, that is a share of the distance to the target.
    pub fn slopes(&self) -> Rect {
        let slope_per_pixel = 2.0 * self.camera.lens.half_height / self.rect.size().y;
        Rect::centred(
            self.offset(self.rect.centre()) * slope_per_pixel,
            self.rect.size() * slope_per_pixel,
        )
    }

    /// Where the line of sight passes, in pixels from the middle of the view.
    pub fn shift(&self) -> Vec2 {
        self.shift
    }

    /// The yaw that the key light goes round with. It is the camera's, except for an eye.
    pub fn light_yaw(&self) -> f32 {
        self.light_yaw
    }

    /// See [`Camera::towards_key_light`].
    pub fn towards_key_light(&self) -> Vec3 {
        Camera {
            yaw: self.light_yaw,
            ..self.camera
        }
        .towards_key_light()
    }

    /// The camera that it looks through.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The pixels that it fills.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Depth runs from 1 at the near plane towards 0, which spends float precision evenly.
    pub fn clip_from_world(&self) -> Mat4 {
        let size = self.rect.size();
        let focal = Vec2::new(size.y / size.x, 1.0) / self.camera.lens.half_height;
        let along = |axis: Vec3| axis.extend(-axis.dot(self.camera.target));
        let x = along(self.world_from_view.x_axis) * focal.x;
        let y = along(self.world_from_view.y_axis) * focal.y;
        let height = along(self.world_from_view.z_axis);
        let distance = self.camera.distance;
        let [x, y, z, w] = match self.camera.projection {
            Projection::Perspective => [
                x,
                y,
                Vec4::W * (distance - self.near_height()),
                Vec4::W * distance - height,
            ],
            Projection::Orthographic => {
                let reach = self.orthographic_reach();
                let z = (height / reach + Vec4::W * (2.0 - self.near_height() / reach)) * 0.5;
                [x / distance, y / distance, z, Vec4::W]
            }
        };
        let shift = 2.0 * self.shift / size;
        Mat4::from_cols(x + w * shift.x, y - w * shift.y, z, w).transpose()
    }

    /// Where a point appears in the window, or `None` if it is behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let point = self.in_view(point);
        (point.z <= self.near_height()).then(|| self.project_from_view(point))
    }

    /// The part of a segment that is in front of the near plane, in the window.
    pub fn project_segment(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let (from, to, near) = (self.in_view(from), self.in_view(to), self.near_height());
        let cut = |end: Vec3, other: Vec3| {
            if end.z <= near {
                end
            } else {
                end.lerp(other, (end.z - near) / (end.z - other.z))
            }
        };
        (from.z <= near || to.z <= near)
            .then(|| [cut(from, to), cut(to, from)].map(|end| self.project_from_view(end)))
    }

    /// A rectangle around a box as it appears. It is the whole view if the box passes the eye.
    pub fn project_aabb(&self, aabb: Aabb) -> Rect {
        if aabb.is_empty() {
            return Rect::EMPTY;
        }
        let corners = aabb.corners().map(|corner| self.project(corner));
        match corners.iter().flatten().count() {
            0 => Rect::EMPTY,
            8 => Rect::from_points(corners.into_iter().flatten()),
            _ => self.rect,
        }
    }

    /// The ray under a pixel. It starts at the near plane and has a direction of unit length.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let on_target_plane = self.offset(pixel) * self.pixel_size_at_height(0.0);
        let direction = match self.camera.projection {
            Projection::Perspective => on_target_plane.extend(-self.camera.distance).normalize(),
            Projection::Orthographic => Vec3::NEG_Z,
        };
        Ray {
            origin: self.at_height(pixel, self.near_height()),
            direction: self.world_from_view * direction,
        }
    }

    /// The point under a pixel that is as deep in the view as `reference`.
    pub fn unproject(&self, pixel: Vec2, reference: Vec3) -> Vec3 {
        self.at_height(pixel, self.in_view(reference).z.min(self.near_height()))
    }

    /// The metres that one pixel covers at a point.
    pub fn pixel_size(&self, at: Vec3) -> f32 {
        self.pixel_size_at_height(self.in_view(at).z.min(self.near_height()))
    }

    /// The metres that one pixel covers at the part of a box nearest to the viewer.
    pub fn finest_pixel_size(&self, aabb: Aabb) -> f32 {
        let towards_viewer = self.world_from_view.z_axis.cmpge(Vec3::ZERO);
        self.pixel_size(Vec3::select(towards_viewer, aabb.max, aabb.min))
    }

    /// The space seen through part of the window.
    pub fn frustum(&self, area: Rect) -> Frustum {
        let (top_left, bottom_right) = (self.offset(area.min), self.offset(area.max));
        let pixel = self.pixel_size_at_height(0.0);
        let taper = match self.camera.projection {
            Projection::Perspective => self.camera.distance.recip(),
            Projection::Orthographic => 0.0,
        };
        let side = |inwards: Vec2, offset: Vec2| {
            let edge = inwards.dot(offset) * pixel;
            inwards.extend(edge * taper).extend(-edge)
        };
        let in_view = [
            side(Vec2::X, top_left),
            side(Vec2::NEG_Y, top_left),
            side(Vec2::NEG_X, bottom_right),
            side(Vec2::Y, bottom_right),
            Vec3::NEG_Z.extend(self.near_height()),
        ];
        let planes = in_view.map(|plane| {
            let normal = self.world_from_view * plane.truncate();
            normal.extend(plane.w - normal.dot(self.camera.target))
        });
        Frustum { planes }
    }

    /// View space has its origin at the target, and its Z, the height, points at the viewer.
    fn in_view(&self, point: Vec3) -> Vec3 {
        self.view_from_world * (point - self.camera.target)
    }

    fn near_height(&self) -> f32 {
        match (self.camera.lens.near, self.camera.projection) {
            (Some(near), _) => self.camera.distance - near.max(self.camera.distance * 1e-4),
            (None, Projection::Perspective) => self.camera.distance * 0.995,
            (None, Projection::Orthographic) => self.orthographic_reach(),
        }
    }

    /// Half the depth that an orthographic view takes in.
    fn orthographic_reach(&self) -> f32 {
        (self.camera.distance * 20.0).max(500.0)
    }

    fn pixel_size_at_height(&self, height: f32) -> f32 {
        let depth = match self.camera.projection {
            Projection::Perspective => self.camera.distance - height,
            Projection::Orthographic => self.camera.distance,
        };
        2.0 * self.camera.lens.half_height * depth / self.rect.size().y
    }

    /// Pixels from the line of sight, Y up.
    fn offset(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.rect.centre() - self.shift) * Vec2::new(1.0, -1.0)
    }

    fn at_height(&self, pixel: Vec2, height: f32) -> Vec3 {
        let in_view = (self.offset(pixel) * self.pixel_size_at_height(height)).extend(height);
        self.camera.target + self.world_from_view * in_view
    }

    fn project_from_view(&self, point: Vec3) -> Vec2 {
        self.rect.centre()
            + self.shift
            + Vec2::new(point.x, -point.y) / self.pixel_size_at_height(point.z)
    }
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};

    use super::*;

    const POINT: Vec3 = vec3(0.7, -0.4, 0.3);
    const SLOPES: Rect = Rect {
        min: vec2(-1.2, -1.3),
        max: vec2(0.8, 0.9),
    };

    fn eye() -> Viewpoint {
        Viewpoint::of_eye(
            Camera::THREE_QUARTER,
            Rect::new(vec2(100.0, 50.0), vec2(500.0, 550.0)),
            SLOPES,
        )
    }

    fn viewpoints() -> [Viewpoint; 2] {
        let rect = Rect::new(vec2(100.0, 50.0), vec2(800.0, 600.0));
        [Camera::PLAN, Camera::THREE_QUARTER].map(|camera| {
            Viewpoint::new(
                Camera {
                    target: vec3(0.2, 0.1, 0.0),
                    ..camera
                },
                rect,
            )
        })
    }

    #[test]
    fn an_eye_shows_its_slopes_from_corner_to_corner() {
        let (view, camera) = (eye(), Camera::THREE_QUARTER);
        let at = |slope: Vec2| {
            view.project(camera.eye() + camera.basis() * slope.extend(-1.0) * 3.0)
                .unwrap()
        };
        assert!(at(vec2(SLOPES.min.x, SLOPES.max.y)).distance(view.rect.min) < 0.01);
        assert!(at(vec2(SLOPES.max.x, SLOPES.min.y)).distance(view.rect.max) < 0.01);
        assert!(
            view.slopes().min.distance(SLOPES.min) + view.slopes().max.distance(SLOPES.max) < 1e-5
        );
    }

    #[test]
    fn matrix_projection_ray_and_frustum_agree() {
        for view in viewpoints().into_iter().chain([eye()]) {
            let pixel = view.project(POINT).unwrap();
            let clip = view.clip_from_world().project_point3(POINT);
            let by_matrix = view.rect.centre() + vec2(clip.x, -clip.y) * view.rect.size() * 0.5;
            assert!(pixel.distance(by_matrix) < 0.01);
            assert!((0.0..1.0).contains(&clip.z));

            let ray = view.ray(pixel);
            assert!((POINT - ray.origin).reject_from(ray.direction).length() < 1e-3);
            assert!(view.unproject(pixel, POINT).distance(POINT) < 1e-4);

            let around = Rect::centred(pixel, Vec2::splat(2.0));
            assert!(view.frustum(around).touches(&[POINT]));
            for step in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                assert!(
                    !view
                        .frustum(around.translated(step * 3.0))
                        .touches(&[POINT])
                );
            }
        }
    }

    #[test]
    fn zoom_and_orbit_hold_their_anchor_still() {
        for view in viewpoints() {
            let mut camera = view.camera;
            camera.zoom(POINT, 2.5);
            camera.orbit(POINT, 0.4, -0.3);
            let after = Viewpoint::new(camera, view.rect).project(POINT).unwrap();
            assert!(after.distance(view.project(POINT).unwrap()) < 0.01);
        }
    }

    #[test]
    fn a_framed_box_fits_the_view() {
        let bounds = Aabb {
            min: vec3(10.0, 3.0, 0.0),
            max: vec3(40.0, 9.0, 5.0),
        };
        for view in viewpoints() {
            let mut camera = view.camera;
            camera.frame(bounds.corners(), view.rect.size(), 0.9);
            let shown = Viewpoint::new(camera, view.rect).project_aabb(bounds);
            assert_eq!(shown.intersection(view.rect), shown);
            assert!((shown.size() / view.rect.size()).max_element() > 0.7);
        }
    }
}
