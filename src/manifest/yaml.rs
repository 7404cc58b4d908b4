//! One YAML document to a tree, through libyaml's events: aliases and merge keys are resolved here.

use std::{
    borrow::Cow,
    collections::HashMap,
    io::{Chain, Read},
};

use libyaml_safer::{Encoding, Event, EventData, Mark, Parser, ScalarStyle};
use memchr::memchr;

use super::{
    limits::{Limits, TreeBudget, TreeCost},
    tree::{Entry, Node, Origin, Parsed, Place, Unreadable, Value},
    yaml_scalar, yaml_slips,
};

/// What to say of the text at [`Parsed::dropped`].
pub const DROPPED: &str = "kubectl drops the text from here to the next '---' without a word; \
    start each object with a '---' line, and end lines with a line feed";

/// Reads the first document of `text`, which starts at the offset `start` of its source. Comments alone give nothing.
pub fn read(text: &str, start: usize, limits: Limits) -> Option<Parsed<'static>> {
    let (first, content) = lines(text).find(|(_, line)| !is_comment(line))?;
    // Also spares the parser, whose time grows with the square of the number of directives.
    if content.starts_with('%') {
        let why = "kubectl cannot read a directive such as %YAML or %TAG here; remove the line";
        return Some(Err(Unreadable::syntax(why, Place::Offset(start + first))).into());
    }
    let (node, end) = match first_document(text, start, limits) {
        Ok(document) => document,
        Err(error) => return Some(Err(yaml_slips::explain(error, text, start)).into()),
    };
    let says_nothing = |line: &str| {
        line.starts_with('%') || is_comment(line.strip_prefix("...").or(line.strip_prefix("---")).unwrap_or(line))
    };
    let rest = lines(text.get(end..).unwrap_or("")).find(|(_, line)| !says_nothing(line));
    match (node.is_null(), rest.map(|(offset, _)| Place::Offset(start + end + offset))) {
        (true, None) => None,
        (true, Some(place)) => Some(Err(Unreadable::syntax(DROPPED, place)).into()),
        (false, dropped) => Some(Parsed { tree: Ok(node), dropped }),
    }
}

fn is_comment(line: &str) -> bool {
    matches!(line.trim_ascii_start().as_bytes(), [] | [b'#', ..])
}

/// The lines as the parser sees them, without their indentation, and the offset of each.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
        .map(|line| line.trim_start_matches([' ', '\t', '\u{feff}']))
        .map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// The document, and the offset in `text` at which it ends.
fn first_document(text: &str, start: usize, limits: Limits) -> Result<(Node<'static>, usize), Unreadable> {
    // libyaml-safer panics on a tag that runs into a comma, as in `[!a, b]`. An '@' in place of the '!' is an error
    // just where that would start a tag, and is text wherever that would be.
    let runs_into_comma = |word: &str| word.split_once('!').is_some_and(|(_, rest)| rest.contains(','));
    let words = || text.split_inclusive([' ', '\t', '\n']);
    if memchr(b'!', text.as_bytes()).is_some() && words().any(runs_into_comma) {
        let defuse = |word: &str| match word.rsplit_once(',') {
            Some((before, after)) => format!("{},{after}", before.replace('!', "@")),
            None => word.to_owned(),
        };
        parse(&words().map(defuse).collect::<String>(), start, limits)?;
    }
    parse(text, start, limits)
}

fn parse(text: &str, start: usize, limits: Limits) -> Result<(Node<'static>, usize), Unreadable> {
    let mut parser = Parser::new();
    // kubectl ends the last line, which shows in a block scalar there. libyaml-safer panics on one that is not ended.
    let line_end: &[u8] = if text.ends_with('\n') { b"" } else { b"\n" };
    parser.set_input(text.as_bytes().chain(line_end));
    parser.set_encoding(Encoding::Utf8);
    let (budget, copies) = (TreeBudget::new(limits), TreeBudget::new(limits));
    let mut reader = Reader { parser, text, start, budget, anchors: HashMap::new(), copies, deepest: 0 };
    loop {
        let event = reader.next()?;
        match event.data {
            EventData::StreamStart { .. } | EventData::DocumentStart { .. } => {}
            EventData::StreamEnd => return Ok((Node::default(), text.len())),
            _ => {
                let start = reader.place(event.start_mark);
                let node = reader.node(event, 0).map_err(|error| match error.place {
                    Place::Unknown => Unreadable { place: start, ..error },
                    _ => error,
                })?;
                return Ok((node, offset(reader.next()?.start_mark)));
            }
        }
    }
}

fn escapes_slash(quoted: &str) -> bool {
    quoted.contains("\\/") && quoted.split("\\\\").any(|stretch| stretch.contains("\\/"))
}

fn offset(mark: Mark) -> usize {
    mark.index as usize
}

struct Reader<'a> {
    parser: Parser<Chain<&'a [u8], &'a [u8]>>,
    text: &'a str,
    start: usize,
    budget: TreeBudget,
    anchors: HashMap<String, Anchored>,
    /// Anchors nest, and each keeps a copy: without a budget they could multiply the memory by the depth.
    copies: TreeBudget,
    /// The greatest depth reached inside the node being read.
    deepest: usize,
}

/// A node that aliases may repeat, and what each repeat costs.
struct Anchored {
    node: Node<'static>,
    cost: TreeCost,
    height: usize,
}

impl Reader<'_> {
    fn next(&mut self) -> Result<Event, Unreadable> {
        self.parser.parse().map_err(|error| {
            let mark = error.problem_mark().unwrap_or_default();
            Unreadable::syntax(format_args!("this is not valid YAML: {}", error.problem()), self.place(mark))
        })
    }

    fn place(&self, mark: Mark) -> Place {
        Place::Offset(self.start + offset(mark))
    }

    fn node(&mut self, event: Event, depth: usize) -> Result<Node<'static>, Unreadable> {
        let (place, before) = (self.place(event.start_mark), self.budget.spent);
        let deepest_outside = std::mem::replace(&mut self.deepest, depth);
        let written = self.text.get(offset(event.start_mark)..offset(event.end_mark)).unwrap_or("");
        let (anchor, value) = match event.data {
            // This parser knows an escape that kubectl's does not.
            EventData::Scalar { style: ScalarStyle::DoubleQuoted, .. } if escapes_slash(written) => {
                return Err(Unreadable::syntax(yaml_slips::JSON_ESCAPE, place));
            }
            EventData::Scalar { anchor, tag, value, style, .. } => {
                let value = yaml_scalar::resolve(value, style == ScalarStyle::Plain, tag.as_deref())
                    .map_err(|why| Unreadable::syntax(why, place))?;
                match &value {
                    Value::String(text) => self.budget.string(text.len())?,
                    _ => self.budget.value()?,
                }
                (anchor, value)
            }
            EventData::SequenceStart { anchor, .. } => (anchor, self.list(depth)?),
            EventData::MappingStart { anchor, .. } => (anchor, self.map(depth)?),
            EventData::Alias { anchor } => (None, self.alias(&anchor, place, depth)?),
            _ => return Err(Unreadable::syntax("this is not valid YAML: the document ends too early", place)),
        };
        let node = Node { value, place };
        if let Some(anchor) = anchor {
            let spent = self.budget.spent;
            let cost = TreeCost { bytes: spent.bytes - before.bytes, values: spent.values - before.values };
            self.copies.charge(cost)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), cost, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(node)
    }

    fn alias(&mut self, anchor: &str, place: Place, depth: usize) -> Result<Value<'static>, Unreadable> {
        let Some(anchored) = self.anchors.get(anchor) else {
            let why = "this alias names no anchor that ends before it; quote the value if it should start with '*'";
            return Err(Unreadable::syntax(why, place));
        };
        self.deepest = depth + anchored.height;
        self.budget.reach(self.deepest)?;
        self.budget.charge(anchored.cost)?;
        Ok(anchored.node.value.clone())
    }

    fn list(&mut self, depth: usize) -> Result<Value<'static>, Unreadable> {
        self.budget.collection(depth)?;
        self.deepest = depth + 1;
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event { data: EventData::SequenceEnd, .. } => {
                    self.budget.trim(&mut items);
                    return Ok(Value::List(items));
                }
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Value<'static>, Unreadable> {
        self.budget.collection(depth)?;
        self.deepest = depth + 1;
        let mut entries = Vec::new();
        loop {
            let event = self.next()?;
            let (is_merge, respelled) = match &event.data {
                EventData::MappingEnd => {
                    self.budget.trim(&mut entries);
                    return Ok(Value::map(entries));
                }
                EventData::Scalar { value, style: ScalarStyle::Plain, tag, .. } => {
                    (value == "<<", yaml_scalar::float_key(value).filter(|_| tag.is_none()))
                }
                _ => (false, None),
            };
            let Node { value: key, place } = self.node(event, depth + 1)?;
            self.budget.spent.values -= 1; // A key is no value.
            let event = self.next()?;
            let value = self.node(event, depth + 1)?.value;
            if is_merge {
                merge(&mut entries, value, place)?;
            } else {
                let key = respelled.map_or_else(|| key_text(key, place), |text| Ok(text.into()))?;
                entries.push(Entry::new(key, Node { value, place }));
            }
        }
    }
}

/// Of several maps the first wins. As for kubectl, what is merged also wins over keys written before the `<<`.
fn merge<'a>(entries: &mut Vec<Entry<'a>>, value: Value<'a>, place: Place) -> Result<(), Unreadable> {
    let maps = match value {
        Value::List(items) => items,
        map => vec![map.into()],
    };
    for map in maps.into_iter().rev() {
        let Value::Map(merged) = map.value else {
            return Err(Unreadable::syntax("'<<' merges only a map or a list of maps", place));
        };
        entries.extend(merged.into_iter().map(|entry| Entry { origin: Origin::Merged, ..entry }));
    }
    Ok(())
}

fn key_text(key: Value<'_>, place: Place) -> Result<Cow<'_, str>, Unreadable> {
    match key {
        Value::String(text) => Ok(text),
        Value::Bool(value) => Ok(value.to_string().into()),
        Value::Int(value) => Ok(value.to_string().into()),
        Value::Float(value) => Ok(yaml_scalar::float_text(value).into()),
        other => Err(Unreadable::syntax(format_args!("{} cannot be a key; put it in quotes", other.describe()), place)),
    }
}
