//! What one tool sends to a cluster in one go: a Kustomization's objects, a release, an Application, or a plain file.

mod context;
mod controller_tool;
mod helm_tool;
mod inventory;
mod plain_tool;
mod record;
mod repository;
mod source;
mod stand_ins;
mod tool;

pub use context::{Context, Deployer, RegisteredCluster, Surroundings, fill_namespaces};
pub use controller_tool::ControllerTool;
pub use helm_tool::{DefinitionPolicy, HelmTool, TestFilter};
pub use inventory::{Inventory, Lookup, data_of};
pub use plain_tool::PlainTool;
pub use record::{Build, Delivery, Dependency, HealthCheck, deployer_key};
pub use repository::Repository;
pub use source::{Checkout, Revision, normal_url};
pub use stand_ins::{StandIns, is_encrypted};
pub use tool::{Circumstances, Owner, Stage, Tool, service_account};
