//! Materials, and as much of their shaders as it takes to edit them.

mod change;
mod create;
mod derived;
mod document;
mod info;
mod property;
mod query;
mod set;
mod shader;
mod shader_graph;
mod shader_info;
mod shaderlab;
mod values;

pub use create::CreateMaterial;
pub use info::MaterialInfo;
pub use query::MaterialValues;
pub use set::SetMaterial;
pub use shader::declared_names as shader_names;
pub use shader_info::ShaderInfo;
