//! What an ApplicationSet deploys.

use std::{cell::RefCell, sync::Arc};

use super::{
    application_set::{GitRepositories, LOCAL_NAME, LOCAL_SERVER, SetError, applications},
    source::revision,
};
use crate::field::Path::Root;
use crate::repository::{
    delivery::{Checkout, Context, ControllerTool, Delivery, Deployer, RegisteredCluster},
    files::path,
    render::{Manifest, Unbuilt},
    yaml::text,
};

pub fn application_set(context: &Context, deployer: &Deployer) -> Delivery {
    let prunes = !["create-only", "create-update"].contains(&text(&deployer.spec()["syncPolicy"]["applicationsSync"]));
    let delivery = RefCell::new(deployer.delivery(Arc::new(ControllerTool::new(prunes, true))));
    let mut clusters = context.surroundings.registered_clusters.to_vec();
    let has_only_local = clusters.is_empty();
    if clusters.iter().all(|cluster| cluster.server != LOCAL_SERVER) {
        clusters.push(RegisteredCluster { name: LOCAL_NAME.into(), server: LOCAL_SERVER.into(), ..Default::default() });
    }
    let generated = applications(&deployer.object, &clusters, &Repositories { context, deployer, delivery: &delivery });
    let objects = match generated {
        Ok(none)
            if none.is_empty()
                && has_only_local
                && deployer.spec()["generators"].to_string().contains("\"clusters\":") =>
        {
            Err(Unbuilt::not_rendered(
                "it selects clusters, and none is known; name them under `clusters` in the settings",
            ))
        }
        Ok(applications) => Ok(applications.iter().map(Manifest::made_of).collect()),
        Err(SetError::Refused(why)) => Err(Unbuilt::fails(why)),
        Err(SetError::Unsupported(why)) => Err(Unbuilt::not_rendered(why)),
    };
    let delivery = delivery.into_inner();
    Delivery {
        objects: objects.map_err(|it| it.at(Root("spec.generators"))),
        namespace: deployer.namespace().into(),
        ..delivery
    }
}

struct Repositories<'a> {
    context: &'a Context<'a>,
    deployer: &'a Deployer<'a>,
    delivery: &'a RefCell<Delivery>,
}

impl Repositories<'_> {
    fn checkout(&self, url: &str, name: &str) -> Result<Checkout, String> {
        // What stands before the first wildcard of the generators' first path tells whose repository it is.
        let generators = self.deployer.spec()["generators"].to_string();
        let path = generators.split_once("\"path\":\"").and_then(|(_, rest)| rest.split(['*', '{', '"']).next());
        let wanted = path.and_then(|path| path.rsplit_once('/')).map_or("", |(folder, _)| folder);
        let delivery = &mut *self.delivery.borrow_mut();
        let location = (Some(url), revision(self.context, name));
        self.context.checkout(self.deployer, location, wanted, delivery).map_err(|unbuilt| unbuilt.detail)
    }
}

impl GitRepositories for Repositories<'_> {
    fn paths(&self, url: &str, revision: &str) -> Result<Vec<String>, String> {
        let Checkout { tree, root } = self.checkout(url, revision)?;
        Ok(tree.list(&root, false)?.files.into_iter().map(|(below, _)| below).collect())
    }

    fn leave_out(&self, url: &str, revision: &str, paths: &[&str]) {
        let Ok(Checkout { tree, root }) = self.checkout(url, revision) else { return };
        let paths = paths.iter().filter(|_| tree.is_users()).map(|below| path::child(&root, below));
        self.delivery.borrow_mut().trace.left_out.extend(paths);
    }

    fn read(&self, url: &str, revision: &str, path: &str) -> Result<String, String> {
        let Checkout { tree, root } = self.checkout(url, revision)?;
        let file = tree.find(&root, path).ok_or_else(|| format!("{path} cannot be read"))?;
        self.delivery.borrow_mut().trace.influenced_by(&file);
        Ok(file.blob.text().to_owned())
    }
}
