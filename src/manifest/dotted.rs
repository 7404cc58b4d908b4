//! The values of a tree by paths such as `spec.template`, for kinds that have no struct.

use super::tree::{Node, Value};

/// `None` for a null too.
pub fn at<'n, 'a>(node: &'n Node<'a>, path: &str) -> Option<&'n Node<'a>> {
    path.split('.').try_fold(node, Node::get).filter(|found| !found.is_null())
}

pub fn flag_at(node: &Node, path: &str) -> Option<bool> {
    if let Value::Bool(flag) = at(node, path)?.value { Some(flag) } else { None }
}

pub fn text_at<'n>(node: &'n Node, path: &str) -> &'n str {
    at(node, path).and_then(Node::as_str).unwrap_or_default()
}

pub fn items_at<'n, 'a>(node: &'n Node<'a>, path: &str) -> &'n [Node<'a>] {
    at(node, path).map_or(&[], Node::items)
}

pub fn texts_at<'n>(node: &'n Node, path: &str) -> impl Iterator<Item = &'n str> + Clone + use<'n> {
    let items: &'n [Node<'n>] = items_at(node, path);
    items.iter().filter_map(Node::as_str)
}
