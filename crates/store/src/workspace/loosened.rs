//! Tells the user when a project's config asks less than their own, and again only if it asks less
//! still.

use andon_core::config::{Config, LARGEST_FILE, Layer};
use andon_text::{Fingerprint, list};
use serde::{Deserialize, Serialize};

use super::Workspace;
use crate::config::USER;
use crate::{file, once};

const MOST_NAMED: usize = 5;

/// What the user last heard of a repository's config.
#[derive(Serialize, Deserialize)]
struct Told {
    /// The text of each of its files.
    sources: Vec<String>,
    how: Vec<String>,
}

impl Workspace {
    /// The notice, if there is news. It then counts as given.
    pub fn take_loosening_notice(&self) -> Option<String> {
        let user = self.layers.iter().find(|layer| layer.name == USER)?;
        let project = self.layers.iter().filter(|layer| !layer.is_policy && layer.name != USER);
        let sources: Vec<String> = project.map(|layer| layer.source.clone()).collect();
        // Most calls end here, having compared nothing.
        let tree = Fingerprint::of(self.repo.root.as_os_str().as_encoded_bytes());
        let key = self.layers.iter().fold(tree, |key, layer| key.and(&layer.source));
        if sources.is_empty() || once::first_time(key) != Some(true) {
            return None;
        }
        let how = self.config.loosenings_of_own(&user.source);
        if how.is_empty() {
            return None;
        }
        let path = self.homes.repo_folder(&self.repo.key(&self.homes)).join("told-config.json");
        let mut news = how.clone();
        if let Some(told) = file::read_json::<Told>(&path, 8 * LARGEST_FILE) {
            let then = self.config_with(user, &told.sources);
            let mut further = then.loosenings(&self.config);
            // The user may since have asked for more.
            let overruled = then.loosenings_of_own(&user.source).into_iter();
            further.extend(overruled.filter(|way| !told.how.contains(way)));
            news.retain(|way| further.contains(way));
        }
        if news.is_empty() {
            return None;
        }
        // If it cannot be kept, the user hears this again after the next change to a file.
        _ = file::write_cache_json(&path, &Told { sources, how });
        if news.len() > MOST_NAMED {
            let more = news.split_off(MOST_NAMED - 1).len();
            news.push(format!("loosens {more} more things"));
        }
        Some(format!(
            "this project's config loosens your own: it {}. To keep yours, repeat it in \
             .andon/config.local.yaml. `andon config show` says where each value comes from.",
            list(news)
        ))
    }

    /// Today's config, had the project's files these texts.
    fn config_with(&self, user: &Layer, project: &[String]) -> Config {
        let defaults = Config::new(self.config.setup);
        let own = defaults.with_file(&user.source).unwrap_or(defaults);
        let config = project.iter().fold(own, |config, source| {
            config.with_project_file(source, &self.repo.root).map_or(config, |(new, _)| new)
        });
        let policies = self.layers.iter().filter(|layer| layer.is_policy);
        policies.fold(config, |config, layer| config.under_policy(&layer.source).unwrap_or(config))
    }
}
