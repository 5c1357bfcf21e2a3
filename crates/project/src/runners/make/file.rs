//! The rules of a Makefile.

use std::path::Path;

use andon_shell::Word;

use super::variables::{Variables, outside_references};
use crate::project::Project;
use crate::template::unquoted;

const MOST_INCLUDES: usize = 32;

#[derive(Default)]
pub(crate) struct Makefile {
    variables: Variables,
    rules: Vec<Rule>,
    includes: usize,
    /// It has rules in a branch that is not taken here, or has make generate some.
    has_unread_rules: bool,
}

struct Rule {
    targets: Vec<String>,
    /// As written, since few are ever needed.
    prerequisites: String,
    lines: Vec<String>,
}

pub(super) struct Recipe {
    pub prerequisites: Vec<String>,
    /// Shell text. Each starts afresh in the Makefile's folder.
    pub lines: Vec<String>,
}

impl Makefile {
    pub(crate) fn read(
        project: &Project,
        cwd: &Path,
        file: &Path,
        settings: &[Word],
        env: &[(String, String)],
    ) -> Self {
        let mut makefile =
            Self { variables: Variables::new(cwd, settings, env), ..Self::default() };
        makefile.include(project, cwd, file);
        makefile
    }

    fn include(&mut self, project: &Project, cwd: &Path, file: &Path) {
        self.includes += 1;
        let Some(text) = project.text(file).filter(|_| self.includes <= MOST_INCLUDES) else {
            self.variables.is_incomplete = true;
            return;
        };
        let text = text.replace("\\\n", " ");
        let mut lines = text.lines();
        // For each open conditional: whether this branch is taken, and whether any has been.
        let mut branches: Vec<(bool, bool)> = Vec::new();
        let mut in_rule = false;
        while let Some(line) = lines.next() {
            let is_taken = branches.iter().all(|(is_taken, _)| *is_taken);
            if let Some(line) = line.strip_prefix('\t').filter(|_| in_rule) {
                if let Some(rule) = self.rules.last_mut().filter(|_| is_taken) {
                    rule.lines.push(line.to_owned());
                }
                continue;
            }
            let line = line.split('#').next().unwrap_or_default().trim();
            let (first, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            let is_rule = line.contains(':') && !line.contains('=') && !line.starts_with('@');
            self.has_unread_rules |= line.contains("$(eval") || !is_taken && is_rule;
            match first {
                "" => {}
                "ifeq" | "ifneq" | "ifdef" | "ifndef" => {
                    let holds = self.holds(line);
                    branches.push((holds, holds));
                }
                "else" => {
                    if let Some((is_taken, was_taken)) = branches.last_mut() {
                        *is_taken = !*was_taken && self.holds(rest.trim());
                        *was_taken |= *is_taken;
                    }
                }
                "endif" => drop(branches.pop()),
                "define" => {
                    let body: Vec<_> =
                        lines.by_ref().take_while(|line| line.trim() != "endef").collect();
                    self.variables.assign(
                        rest.trim_end_matches([' ', ':', '=']),
                        "",
                        &body.join("\n"),
                    );
                }
                _ if !is_taken => {}
                "include" | "-include" | "sinclude" => {
                    for name in self.variables.expand(rest, &[]).split_whitespace() {
                        let file = cwd.join(name);
                        if first == "include" || project.text(&file).is_some() {
                            self.include(project, cwd, &file);
                        }
                    }
                    in_rule = false;
                }
                "export" | "override" => in_rule = self.statement(rest),
                _ => in_rule = self.statement(line),
            }
        }
    }

    fn holds(&self, condition: &str) -> bool {
        let (keyword, rest) = condition.split_once([' ', '\t']).unwrap_or((condition, ""));
        let value = |text: &str| unquoted(&self.variables.expand(text, &[])).to_owned();
        let rest = rest.trim();
        let is_equal = || {
            let inside =
                rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(rest);
            let at = outside_references(inside, &[',']).or_else(|| inside.find(' '));
            at.is_some_and(|at| value(&inside[..at]) == value(&inside[at + 1..]))
        };
        match keyword {
            "ifeq" => is_equal(),
            "ifneq" => !is_equal(),
            "ifdef" => self.variables.get(rest).is_some(),
            "ifndef" => self.variables.get(rest).is_none(),
            _ => true,
        }
    }

    /// Reads an assignment or the head of a rule, and says whether it was a rule.
    fn statement(&mut self, line: &str) -> bool {
        let Some(at) = outside_references(line, &[':', '=']) else { return false };
        let (before, after) = (&line[..at], line[at..].trim_start_matches(':'));
        if let Some(value) = after.strip_prefix('=') {
            let name = before.trim_end_matches(['?', '+', '!']);
            let operator = if line[at..].starts_with(':') { ":" } else { &before[name.len()..] };
            self.variables.assign(name.trim(), operator, value.trim());
            return false;
        }
        let (prerequisites, line) = after.split_once(';').unwrap_or((after, ""));
        // `test: FLAGS = -v` sets a variable for one target, and names no prerequisite.
        if outside_references(prerequisites, &['=']).is_some() {
            return false;
        }
        let targets = self.variables.expand(before, &[]);
        self.rules.push(Rule {
            targets: targets.split_whitespace().map(str::to_owned).collect(),
            prerequisites: prerequisites.rsplit(": ").next().unwrap_or_default().to_owned(),
            lines: [line]
                .iter()
                .filter(|line| !line.is_empty())
                .map(|&line| line.to_owned())
                .collect(),
        });
        true
    }

    /// How many bytes have been read and expanded.
    pub(super) fn work(&self) -> usize {
        self.variables.work.get()
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().flat_map(|rule| &rule.targets).map(String::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.targets().any(|target| stem(target, name).is_some())
    }

    /// Whether it has the target, or has parts that could not be read and may define it.
    pub(super) fn may_have(&self, name: &str) -> bool {
        let is_open = |target: &str| target.contains('$') || target == "%" || target == ".DEFAULT";
        self.has(name)
            || self.has_unread_rules
            || self.variables.is_incomplete
            || self.targets().any(is_open)
    }

    pub(super) fn is_phony(&self, name: &str) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.targets == [".PHONY"]);
        rules.any(|rule| rule.prerequisites.split_whitespace().any(|phony| phony == name))
    }

    pub(super) fn default_goal(&self) -> Option<String> {
        let first = || self.targets().find(|name| !name.starts_with('.') && !name.contains('%'));
        let goal = self.variables.get(".DEFAULT_GOAL").or_else(first)?;
        Some(self.variables.expand(goal, &[]))
    }

    pub(super) fn recipe(&self, name: &str) -> Option<Recipe> {
        let is_named = self.targets().any(|target| target == name);
        let mut recipe: Option<Recipe> = None;
        for rule in &self.rules {
            let targets = rule.targets.iter().filter(|target| !is_named || *target == name);
            let Some(stem) = targets.filter_map(|target| stem(target, name)).next() else {
                continue;
            };
            let recipe =
                recipe.get_or_insert(Recipe { prerequisites: Vec::new(), lines: Vec::new() });
            let prerequisites = self.variables.expand(&rule.prerequisites, &[]).replace('%', stem);
            let names = prerequisites.split_whitespace().filter(|name| *name != "|");
            recipe.prerequisites.extend(names.map(str::to_owned));
            for line in &rule.lines {
                let text = self.variables.expand(line, &[("@", name), ("*", stem)]);
                let lines =
                    text.lines().map(|line| line.trim_start_matches(['@', '-', '+', ' ', '\t']));
                recipe.lines.extend(lines.map(str::to_owned));
            }
        }
        if let Some(recipe) = &mut recipe
            && self.targets().any(|target| target == ".ONESHELL")
        {
            recipe.lines = vec![recipe.lines.join("\n")];
        }
        recipe
    }
}

/// What `%` stands for where a target fits a name. A lone `%` fits all, and so says nothing.
fn stem<'a>(target: &str, name: &'a str) -> Option<&'a str> {
    match target.split_once('%') {
        Some((start, end)) if target != "%" => name.strip_prefix(start)?.strip_suffix(end),
        _ => (target == name).then_some(""),
    }
}
