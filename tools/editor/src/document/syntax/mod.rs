//! An effect file as a tree that prints as the very text it was read from.
//!
//! Each key and list item owns its comments, so that they go along when it is moved or copied.
//! jsonc-parser's own editable tree can't copy an item with them.

mod parse;
mod print;

use serde_json::Value as Json;

pub struct Syntax {
    before: String,
    pub root: Node,
    after: String,
    /// What new lines end with, and what they are indented by.
    newline: &'static str,
    indent: String,
}

#[derive(Clone)]
pub enum Node {
    Scalar {
        text: String,
        value: Json,
    },
    Container(Container),
    /// It is laid out when it is printed.
    New(Json),
}

/// An object or a list.
#[derive(Clone)]
pub struct Container {
    pub is_object: bool,
    pub members: Vec<Member>,
    /// Comments on the line of the opening bracket.
    head: String,
    /// All between the last member and the closing bracket.
    tail: String,
    has_trailing_comma: bool,
}

/// A key with its value, or an item of a list. The fields are in the order of the text.
#[derive(Clone)]
pub struct Member {
    /// Comments that a blank line sets apart from it. They stay behind when it goes.
    heading: String,
    /// `None` for a new member, which is spaced like its neighbours.
    space: Option<String>,
    comments_before: String,
    key: Option<Key>,
    pub value: Node,
    before_comma: String,
    after_comma: String,
    /// Where it began in the text.
    offset: usize,
}

#[derive(Clone)]
struct Key {
    name: String,
    text: String,
    /// With the spaces and comments around it.
    colon: String,
}

impl Syntax {
    /// Where in the text the deepest part of `pointer` that it has begins.
    pub fn offset_of(&self, pointer: &str) -> usize {
        let (mut node, mut offset) = (&self.root, self.before.len());
        for step in super::pointer::steps(pointer) {
            let Node::Container(container) = node else { break };
            let index = if container.is_object { container.find(&step) } else { step.parse().ok() };
            let Some(member) = index.and_then(|index| container.members.get(index)) else { break };
            (node, offset) = (&member.value, member.offset);
        }
        offset
    }
}

impl Node {
    pub fn to_json(&self) -> Json {
        match self {
            Self::Scalar { value, .. } | Self::New(value) => value.clone(),
            Self::Container(Container { is_object: true, members, .. }) => {
                members.iter().map(|it| (it.key(), it.value.to_json())).collect()
            }
            Self::Container(list) => list.members.iter().map(|it| it.value.to_json()).collect(),
        }
    }

    pub fn object(&mut self) -> Option<&mut Container> {
        if let Self::Container(it @ Container { is_object: true, .. }) = self {
            Some(it)
        } else {
            None
        }
    }

    pub fn list(&mut self) -> Option<&mut Container> {
        if let Self::Container(it @ Container { is_object: false, .. }) = self {
            Some(it)
        } else {
            None
        }
    }

    fn comments(&self) -> Vec<&str> {
        let Self::Container(Container { head, members, tail, .. }) = self else {
            return Vec::new();
        };
        let of_members =
            members.iter().flat_map(|it| parse::comments(&it.heading).chain(it.comments()));
        parse::comments(head).chain(of_members).chain(parse::comments(tail)).collect()
    }
}

impl Member {
    pub fn new(key: Option<&str>, value: Json) -> Self {
        let mut member = Self::around(Node::New(value));
        key.into_iter().for_each(|key| member.rename(key));
        member
    }

    pub fn around(value: Node) -> Self {
        let (heading, comments_before, before_comma, after_comma) = Default::default();
        let (space, key, offset) = (None, None, 0);
        Self { heading, space, comments_before, key, value, before_comma, after_comma, offset }
    }

    /// Empty for an item of a list.
    pub fn key(&self) -> &str {
        self.key.as_ref().map_or("", |key| &key.name)
    }

    pub fn rename(&mut self, name: &str) {
        let colon = self.key.take().map_or(": ".into(), |key| key.colon);
        self.key = Some(Key { name: name.into(), text: Json::from(name).to_string(), colon });
    }

    pub fn has_comments(&self) -> bool {
        !self.comments().is_empty()
    }

    /// Comments inside the old value move in front of the member.
    pub fn replace(&mut self, value: Json) {
        if self.value.to_json() == value {
            return;
        }
        let old = std::mem::replace(&mut self.value, Node::New(value));
        let line = self.space.as_deref().map(last_line).filter(|it| it.contains('\n'));
        for comment in old.comments() {
            self.comments_before += comment;
            self.comments_before +=
                line.unwrap_or(if comment.starts_with("//") { "\n" } else { " " });
        }
    }

    fn comments(&self) -> Vec<&str> {
        let colon = self.key.as_ref().map_or("", |key| &key.colon);
        let before = [&self.comments_before, colon].into_iter().flat_map(parse::comments);
        let after = [&*self.before_comma, &self.after_comma].into_iter().flat_map(parse::comments);
        before.chain(self.value.comments()).chain(after).collect()
    }
}

impl Container {
    pub fn find(&self, key: &str) -> Option<usize> {
        self.members.iter().position(|member| member.key() == key)
    }

    pub fn get(&mut self, key: &str) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.key() == key)
    }

    pub fn remove(&mut self, key: &str) {
        let kept = (0..self.members.len()).filter(|&index| self.members[index].key() != key);
        self.arrange(kept.map(|index| (Some(index), self.members[index].clone())).collect());
    }

    pub fn insert(&mut self, index: usize, member: Member) {
        let mut members: Vec<_> = (0..).map(Some).zip(self.members.clone()).collect();
        members.insert(index, (None, member));
        self.arrange(members);
    }

    /// Replaces the members. Each comes with the index that it had, unless it is new.
    pub fn arrange(&mut self, members: Vec<(Option<usize>, Member)>) {
        let old = std::mem::take(&mut self.members);
        let space_at = |index: usize| old.get(index).and_then(|it| it.space.clone());
        let later_space = space_at(1).or_else(|| space_at(0).filter(|it| it.contains('\n')));
        let mut places = Vec::new();
        for (index, (place, mut member)) in members.into_iter().enumerate() {
            member.heading.clear();
            // The space after a bracket is not that after a comma, and is no blank line.
            member.space = match place {
                _ if index == 0 => space_at(0),
                Some(0) => later_space.clone(),
                Some(_) => member.space,
                None if self.is_object => later_space.as_deref().map(|it| last_line(it).into()),
                None => later_space.clone(),
            };
            self.members.push(member);
            places.push(place);
        }
        for (index, member) in old.iter().enumerate().rev().filter(|it| !it.1.heading.is_empty()) {
            // It stays above as many of the old members as are left from its own on.
            let mut kept = (0..places.len()).filter(|&at| places[at].is_some());
            match kept.nth(places.iter().flatten().filter(|&&place| place < index).count()) {
                Some(at) => {
                    let at = if index == 0 { 0 } else { at };
                    self.members[at].heading.insert_str(0, &member.heading);
                    self.members[at].space.clone_from(&member.space);
                }
                None => self.tail.insert_str(0, member.heading.trim_end()),
            }
        }
    }
}

/// From the last line break on.
fn last_line(space: &str) -> &str {
    &space[space.rfind("\r\n").or(space.rfind('\n')).unwrap_or(0)..]
}
