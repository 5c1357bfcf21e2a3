//! Reduces the many ways to write a remote's URL to one `host/path`.

use std::net::IpAddr;

use andon_text::listed;

/// The port on which Bitbucket Data Center serves SSH.
const BITBUCKET_SSH_PORT: &str = "7999";

/// The parts of a URL that name a repository, in lower case.
pub(super) struct Address {
    is_ssh: bool,
    /// The host, and the port if there is one.
    server: String,
    path: String,
}

impl Address {
    /// `None` for a local path.
    pub(super) fn parse(url: &str) -> Option<Self> {
        let (is_ssh, (authority, path)) = match url.split_once("://") {
            Some(("file", _)) => return None,
            Some((scheme, rest)) => (scheme.contains("ssh"), rest.split_once('/')?),
            None => {
                // One letter before the colon is a drive.
                let is_host = |(host, _): &(&str, &str)| host.len() > 1 && !host.contains('/');
                (true, url.split_once(':').filter(is_host)?)
            }
        };
        let server = authority.rsplit('@').next()?.to_lowercase();
        let path = path.trim_matches('/').trim_end_matches(".git").to_lowercase();
        Some(Self { is_ssh, server, path })
    }

    /// Whether it names a server, and is no mere shorthand such as `gh:`.
    pub(super) fn has_domain(&self) -> bool {
        self.server.contains('.')
    }

    /// `host/path` with no alias resolved, which is what release 0.1.0 made its keys from.
    pub(super) fn literal(&self) -> String {
        format!("{}/{}", self.server.split(':').next().unwrap_or_default(), self.path)
    }

    /// `host/path` as the repository's HTTPS URL has it. `ssh_host_name` looks up an SSH alias.
    pub(super) fn canonical(&self, ssh_host_name: impl Fn(&str) -> Option<String>) -> String {
        let with_port = self.server.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        let (host, port) = with_port.unwrap_or((&self.server, ""));
        if !self.is_ssh {
            return azure_devops(host, &self.path).unwrap_or(format!("{host}/{}", self.path));
        }
        let configured = ssh_host_name(host).filter(|target| is_better_name(target, host));
        let host = configured.as_deref().unwrap_or_else(|| without_account_suffix(host));
        let host = without_ssh_prefix(host);
        let prefix = if port == BITBUCKET_SSH_PORT { "scm/" } else { "" };
        azure_devops(host, &self.path).unwrap_or(format!("{host}/{prefix}{}", self.path))
    }
}

/// Whether an alias's target names the server better than the alias does. A tunnel on this machine
/// may lead anywhere, and a domain name that is pinned to an IP address is still used for HTTPS.
fn is_better_name(target: &str, alias: &str) -> bool {
    match target.parse::<IpAddr>() {
        Ok(address) => !address.is_loopback() && !alias.contains('.'),
        Err(_) => target != "localhost",
    }
}

/// `github.com` for `github.com-work`. No top-level domain looks like `com-work`, so this is an
/// alias even where no SSH config says so.
fn without_account_suffix(host: &str) -> &str {
    let Some((_, last_label)) = host.rsplit_once('.') else { return host };
    match last_label.split_once(['-', '_']) {
        Some((domain, account)) if listed("com, org, net, io, dev", domain) => {
            &host[..host.len() - account.len() - 1]
        }
        _ => host,
    }
}

/// `github.com` for `ssh.github.com`.
fn without_ssh_prefix(host: &str) -> &str {
    match host.split_once('.') {
        Some((label, domain)) if listed("ssh, altssh", label) && domain.contains('.') => domain,
        _ => host,
    }
}

/// Azure DevOps has different paths for SSH and HTTPS, and still answers at its older host names.
fn azure_devops(host: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = path.split('/').collect();
    match host.strip_suffix(".visualstudio.com") {
        None if host != "dev.azure.com" => return None,
        None | Some("vs-ssh") => {}
        Some(organisation) => {
            parts.retain(|part| *part != "defaultcollection");
            parts.insert(0, organisation);
        }
    }
    let (organisation, project, name) = match parts[..] {
        [organisation, project, "_git", name] | ["v3", organisation, project, name] => {
            (organisation, project, name)
        }
        [organisation, "_git", name] => (organisation, name, name),
        _ => return None,
    };
    Some(format!("dev.azure.com/{organisation}/{project}/_git/{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn canonical(url: &str) -> String {
        let aliases = [
            ("work", "ssh.github.com"),
            ("github.com-corp", "git.corp.example"),
            ("box", "192.0.2.7"),
            ("pinned.example", "192.0.2.7"),
            ("tunnel", "localhost"),
        ];
        let look_up = |host: &str| {
            aliases.iter().find(|(alias, _)| *alias == host).map(|(_, name)| (*name).to_owned())
        };
        Address::parse(url).unwrap().canonical(look_up)
    }

    #[test]
    fn every_spelling_of_a_remote_has_the_name_of_its_https_form() {
        for (expected, urls) in [
            (
                "github.com/team/app",
                "https://github.com/Team/app https://user:secret@github.com/team/app.git/ \
                 git@github.com:team/app.git ssh://git@github.com:2222/team/app work:team/app \
                 git+ssh://git@ssh.github.com:443/team/app git@github.com-my-work:team/app",
            ),
            (
                "dev.azure.com/org/shop/_git/shop",
                "https://org@dev.azure.com/org/shop/_git/shop https://dev.azure.com/org/_git/shop \
                 git@ssh.dev.azure.com:v3/org/shop/shop org@vs-ssh.visualstudio.com:v3/org/shop/shop \
                 https://org.visualstudio.com/DefaultCollection/shop/_git/shop",
            ),
            ("a.example/scm/x/app", "https://a.example/scm/x/app ssh://a.example:7999/x/app"),
            ("[2001:db8::1]/app", "https://[2001:db8::1]/app ssh://git@[2001:db8::1]:22/app"),
            ("git.corp.example/app", "github.com-corp:app"),
            ("192.0.2.7/app", "box:app"),
            ("pinned.example/app", "pinned.example:app"),
        ] {
            for url in urls.split(' ') {
                assert_eq!(canonical(url), expected, "{url}");
            }
        }
    }

    #[test]
    fn a_host_that_may_be_another_server_keeps_its_name() {
        for host in ["github-work", "git.corp-a", "github.com-x.example", "ssh.example", "tunnel"] {
            assert_eq!(canonical(&format!("git@{host}:app")), format!("{host}/app"));
        }
        assert_eq!(canonical("https://work/app"), "work/app");
    }

    #[test]
    fn a_local_path_is_no_address() {
        for path in ["../app", "/srv/a:b", "file:///srv/app", "C:/code/app"] {
            assert!(Address::parse(path).is_none(), "{path}");
        }
    }
}
