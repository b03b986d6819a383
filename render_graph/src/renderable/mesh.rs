//! Lit meshes. A [`Scene3d`] holds objects and lights, and each [`SceneView`] and [`ShadowMap`] is a pass that sees it.

mod bounds;
mod camera;
mod draws;
mod geometry;
mod light;
mod map;
mod material;
mod mipmaps;
mod model;
mod object;
mod pipelines;
mod ray;
mod scene;
mod screens;
mod shadow;
mod shapes;
mod stock;
mod view;

pub use self::bounds::Bounds;
pub use self::camera::Camera3d;
pub use self::geometry::{Mesh, Vertex};
pub use self::light::Light;
pub use self::map::{MaterialMap, Wrap};
pub use self::material::Material;
pub use self::model::Model;
pub use self::object::Object;
pub use self::ray::{Hit, Ray};
pub use self::scene::{LightId, ObjectId, Scene3d};
pub use self::shadow::ShadowMap;
pub use self::view::SceneView;
