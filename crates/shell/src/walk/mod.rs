//! Follows a syntax tree in the order the shell would, and collects its simple commands.

mod braces;
mod expand;
mod powershell;
mod powershell_words;
mod scope;
mod simple;
mod wrappers;

use brush_parser::ast;

use crate::listing::{Listings, passed_on};
use crate::options::Options;
use crate::syntax::{Item, MAX_DEPTH, Part, Tree};
use crate::{Certainty, Command, Join, Place, Problem, Script, Word};
pub use powershell::parse_powershell;
use scope::Scope;

/// The longest line that is read, heredocs included.
const MAX_LINE: usize = 1 << 20;
/// Loops, variables and `eval` multiply text, so all work is paid for from one budget, in bytes.
const BUDGET: usize = 8 << 20;
/// What each word or command takes from the budget, on top of its length.
const ITEM_COST: usize = 128;
/// A longer `for` list is followed once, with its variable unknown.
const MAX_UNROLLED: usize = 64;

type Walked<T = ()> = Result<T, Problem>;

/// What a command inherits from the constructs around it.
#[derive(Clone, Copy, Default)]
struct Context<'t> {
    items: &'t [Item],
    depth: usize,
    reads_pipe: bool,
    captured: bool,
    certainty: Certainty,
    /// Its exit status is the whole line's.
    is_last: bool,
}

impl<'t> Context<'t> {
    fn item(self, index: &str) -> Option<&'t Item> {
        self.items.get(index.parse::<usize>().ok()?)
    }

    fn word(self, index: &str) -> &'t [Part] {
        match self.item(index) {
            Some(Item::Word(parts)) => parts,
            _ => &[],
        }
    }

    fn at_most(self, certainty: Certainty) -> Self {
        Self { certainty: self.certainty.max(certainty), ..self }
    }

    fn last_if(self, is_last: bool) -> Self {
        Self { is_last: self.is_last && is_last && !self.captured, ..self }
    }

    fn deeper(self) -> Walked<Self> {
        let depth = Some(self.depth + 1).filter(|depth| *depth <= MAX_DEPTH);
        Ok(Self { depth: depth.ok_or(Problem::TooDeep)?, ..self })
    }
}

#[derive(Default)]
struct Walker {
    script: Script,
    scope: Scope,
    /// How the next command is joined to the last.
    join: Join,
    /// What the last stage of a pipeline printed, where that is known.
    piped: Option<Word>,
    /// The values that the last pipeline of PowerShell gave, where those are known.
    values: Option<Vec<Word>>,
    listings: Listings,
    budget: usize,
}

/// Reads a Bash command line, in time and stack that are bounded whatever the input.
pub fn parse(line: &str, place: Place) -> Script {
    parse_knowing(line, place, &Listings::default())
}

/// As [`parse`], with the names that its commands list put where they are used.
pub fn parse_knowing(line: &str, place: Place, listings: &Listings) -> Script {
    if line.len() > MAX_LINE {
        return Script { commands: Vec::new(), problem: Some(Problem::TooLong) };
    }
    let line = line.trim_start_matches('\u{feff}');
    let mut walker = Walker {
        scope: Scope::new(place),
        listings: listings.clone(),
        budget: BUDGET,
        ..Walker::default()
    };
    if let Err(limit) = walker.source(line, Context { is_last: true, ..Context::default() }) {
        walker.script.problem = Some(limit);
    }
    walker.script
}

/// What these words run when `outer` starts them, shells among them included.
pub(crate) fn follow(outer: &Command, words: Vec<Word>) -> Script {
    let mut walker = Walker { budget: BUDGET, ..Walker::default() };
    walker.scope.move_to(outer.cwd.clone());
    let Command { cwd, stdin, stdin_literal, reads_pipe, captured, .. } = outer.clone();
    let command = Command { cwd, stdin, stdin_literal, ..Command::default() };
    let context = Context { is_last: true, reads_pipe, captured, ..Context::default() };
    if let Err(limit) = walker.run(command, words, context) {
        walker.script.problem = Some(limit);
    }
    walker.script
}

impl Walker {
    fn spend(&mut self, bytes: usize) -> Walked {
        self.budget = self.budget.checked_sub(ITEM_COST + bytes).ok_or(Problem::TooLong)?;
        Ok(())
    }

    fn source(&mut self, text: &str, context: Context) -> Walked {
        self.spend(text.len())?;
        let tree = Tree::read(text, context.depth);
        self.spend(tree.items.len() * ITEM_COST)?;
        self.script.problem = self.script.problem.or(tree.problem);
        let context = Context { items: &tree.items, ..context };
        let mut lists = tree.lists.iter().zip(1..);
        lists.try_for_each(|(list, number)| {
            self.list(list, context.last_if(number == tree.lists.len()))
        })
    }

    /// Follows something whose `cd` and assignments do not outlast it.
    fn subshell(&mut self, follow: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let outer = self.scope.clone();
        follow(self)?;
        self.scope = outer;
        Ok(())
    }

    /// Follows something that may not run: whatever it changes is unknown afterwards.
    fn branch(&mut self, follow: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let before = self.scope.clone();
        follow(self)?;
        self.scope.keep_shared_with(&before);
        Ok(())
    }

    fn list(&mut self, list: &ast::CompoundList, context: Context) -> Walked {
        for (ast::CompoundListItem(chain, separator), number) in list.0.iter().zip(1..) {
            if matches!(separator, ast::SeparatorOperator::Async) {
                self.subshell(|walker| walker.chain(chain, context.last_if(false)))?;
            } else {
                self.chain(chain, context.last_if(number == list.0.len()))?;
            }
            self.join = Join::Sequence;
        }
        Ok(())
    }

    /// Commands are taken to succeed, so what follows `&&` runs and what follows `||` only might.
    fn chain(&mut self, chain: &ast::AndOrList, context: Context) -> Walked {
        let last_or = chain.additional.iter().rposition(|next| matches!(next, ast::AndOr::Or(_)));
        self.pipeline(&chain.first, context.last_if(last_or.is_none()))?;
        for (index, next) in chain.additional.iter().enumerate() {
            let context = context.last_if(Some(index) > last_or);
            let certainty = if context.is_last { Certainty::OnSuccess } else { Certainty::Maybe };
            let context = context.at_most(certainty);
            match next {
                ast::AndOr::And(pipeline) => {
                    self.join = Join::And;
                    self.pipeline(pipeline, context)?;
                }
                ast::AndOr::Or(pipeline) => {
                    self.join = Join::Or;
                    self.branch(|walker| walker.pipeline(pipeline, context))?;
                }
            }
        }
        Ok(())
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, outer: Context) -> Walked {
        self.spend(0)?;
        let outer = outer.last_if(!pipeline.bang);
        if let [only] = pipeline.seq.as_slice() {
            return self.command(only, outer);
        }
        for (stage, command) in pipeline.seq.iter().enumerate() {
            let feeds_pipe = stage + 1 < pipeline.seq.len();
            let mut context = outer.last_if(!feeds_pipe);
            if stage > 0 {
                context.reads_pipe = true;
                self.join = Join::Pipe;
            }
            let count = self.script.commands.len();
            self.subshell(|walker| walker.command(command, context))?;
            let is_simple = matches!(command, ast::Command::Simple(_));
            self.piped = if feeds_pipe && is_simple { self.printed_since(count) } else { None };
        }
        Ok(())
    }

    /// What was printed by the commands after the first `count`, if one alone prints.
    fn printed_since(&self, count: usize) -> Option<Word> {
        let is_started = |it: &Command| it.wrappers.first().is_some_and(|first| first == "find");
        let last = match self.script.commands.get(count..)? {
            [find, .., last] if is_started(last) && find.has_arg("-print, -print0") => find,
            [_, last] if is_started(last) => last,
            all @ [.., last] if all[1..].iter().all(|next| next.join == Join::Pipe) => last,
            _ => return None,
        };
        if last.stdout_redirect().is_some() {
            return None;
        }
        let filtered = || (!self.listings.is_empty()).then(|| passed_on(last)).flatten();
        last.output().or_else(|| self.listings.printed_by(last)).or_else(filtered)
    }

    fn command(&mut self, command: &ast::Command, context: Context) -> Walked {
        match command {
            ast::Command::Simple(simple) => self.simple(simple, context),
            ast::Command::Compound(compound, redirects) => {
                let mut nameless = Command::default();
                for redirect in redirects.iter().flat_map(|list| &list.0) {
                    self.redirect(redirect, &mut nameless, context)?;
                }
                self.keep_redirects(nameless, context)?;
                self.compound(compound, context.deeper()?)
            }
            ast::Command::Function(function) => {
                let context = context.at_most(Certainty::Maybe).deeper()?;
                self.branch(|walker| walker.compound(&function.body.0, context))
            }
            // The scanner turns `[[ ]]` into a simple command, so the grammar never sees one.
            ast::Command::ExtendedTest(..) => Ok(()),
        }
    }

    fn compound(&mut self, compound: &ast::CompoundCommand, context: Context) -> Walked {
        use ast::CompoundCommand::*;
        match compound {
            BraceGroup(group) => self.list(&group.list, context),
            Subshell(group) => self.subshell(|walker| walker.list(&group.list, context)),
            ForClause(clause) => self.for_loop(clause, context),
            WhileClause(clause) | UntilClause(clause) => {
                self.list(&clause.0, context.last_if(false))?;
                let (body, context) = (&clause.1.list, context.at_most(Certainty::Maybe));
                match self.script.commands.last().and_then(lines_read) {
                    Some((name, lines)) => {
                        self.branch(|it| it.for_each(&name, lines, body, context))
                    }
                    None => self.branch(|walker| walker.list(body, context)),
                }
            }
            IfClause(clause) => {
                self.list(&clause.condition, context.last_if(false))?;
                let mut arms = vec![&clause.then];
                for other in clause.elses.iter().flatten() {
                    arms.extend(other.condition.iter().chain([&other.body]));
                }
                self.alternatives(arms, context)
            }
            CaseClause(clause) => {
                self.joined(context.word(&clause.value.value), context)?;
                self.spend(clause.cases.len())?;
                self.alternatives(clause.cases.iter().flat_map(|case| &case.cmd).collect(), context)
            }
            // The scanner turns these into simple commands and plain loops.
            Arithmetic(_) | ArithmeticForClause(_) | Coprocess(_) => Ok(()),
        }
    }

    /// Follows arms of which at most one runs, each from the same start.
    fn alternatives(&mut self, arms: Vec<&ast::CompoundList>, context: Context) -> Walked {
        let mut after = self.scope.clone();
        for arm in arms {
            self.subshell(|walker| {
                walker.list(arm, context.at_most(Certainty::Maybe))?;
                after.keep_shared_with(&walker.scope);
                Ok(())
            })?;
        }
        self.scope = after;
        Ok(())
    }

    fn for_loop(&mut self, clause: &ast::ForClauseCommand, context: Context) -> Walked {
        let name = self.joined(context.word(&clause.variable_name), context)?.text;
        let mut values = Vec::new();
        for word in clause.values.iter().flatten() {
            self.fields(context.word(&word.value), &mut values, context)?;
        }
        self.for_each(&name, values, &clause.body.list, context)
    }

    fn for_each(
        &mut self,
        name: &str,
        mut values: Vec<Word>,
        body: &ast::CompoundList,
        context: Context,
    ) -> Walked {
        if values.is_empty() || values.len() > MAX_UNROLLED {
            // Names that the line does not show are worth following as far as the limit.
            values.truncate(if self.listings.is_empty() { 0 } else { MAX_UNROLLED });
            values.push(Word::unknown(""));
        }
        values.into_iter().try_for_each(|value| {
            self.scope.set(name, value);
            self.list(body, context.last_if(false))
        })
    }
}

/// The variable of a `read` whose input is known, and each value that it takes.
fn lines_read(command: &Command) -> Option<(String, Vec<Word>)> {
    let input = (command.program == "read").then(|| command.input()).flatten()?;
    let [name] = Options::read(&command.args, "-d").operands[..] else { return None };
    let lines = input.text.split_terminator(['\n', '\0']).map(|line| input.piece(line));
    Some((name.text.clone(), lines.collect()))
}
