//! Reads a field, and builds a struct.

use super::{Entries, Failure, Key, Machine, Map, Outcome, Scope, Value};
use crate::{
    cel::{
        Form, Shape,
        cost::MAP_COST,
        environment::VARIABLES,
        properties::Property,
        tree::{Access, Expr, Item, Op},
    },
    manifest::{Node, Value as Json, sorted},
};

/// A struct is a map that has its name under this key, which no expression can write.
const NAME: Key = Key(Value::Null);

/// Each level of a longer chain would search it again.
const MAX_PLAIN_FIELDS: usize = 6;
const STEPS_PER_FIELD: usize = 3;

/// A map without a schema that fields lead to from a macro's variable, as in `container.securityContext`.
#[derive(Clone, Copy)]
pub(super) struct PlainHolder<'a> {
    node: &'a Node<'a>,
    fields: u8,
    cost: u8,
    is_optional: bool,
}

impl<'a> PlainHolder<'a> {
    fn find(expr: &Expr, scope: Scope<'_, 'a>, levels: usize) -> Option<Self> {
        match &expr.op {
            Op::Local(depth) => match scope.get(*depth)? {
                Value::Map(Map::Data(node, Shape { form: Form::Untyped, nullable: true, .. })) => {
                    Some(Self { node, fields: 0, cost: 1, is_optional: false })
                }
                _ => None,
            },
            Op::Select(operand, name, access @ (Access::Value | Access::Optional)) => {
                let outer = Self::find(operand, scope, levels.checked_sub(1)?)?;
                let node = sorted::member(outer.node, name.written()).filter(|it| matches!(it.value, Json::Map(_)))?;
                let is_optional = outer.is_optional || *access == Access::Optional;
                Some(Self { node, fields: outer.fields + 1, cost: outer.cost + u8::from(!is_optional), is_optional })
            }
            _ => None,
        }
    }
}

impl<'a> Machine<'_, 'a> {
    /// Finds it without making a value of each map on the way, where no trail needs those.
    #[inline]
    pub(super) fn plain_holder(&self, operand: &Expr, scope: Scope<'_, 'a>) -> Option<PlainHolder<'a>> {
        self.trail.is_none().then(|| PlainHolder::find(operand, scope, MAX_PLAIN_FIELDS))?
    }

    #[inline]
    fn plain_member(&mut self, holder: PlainHolder<'a>, name: &Property) -> Outcome<Option<&'a Node<'a>>> {
        self.meter.charge(holder.cost.into())?;
        self.meter.work(STEPS_PER_FIELD * usize::from(holder.fields + 1))?;
        self.meter.scan(name.written().len()).map(|()| sorted::member(holder.node, name.written()))
    }

    pub(super) fn has(&mut self, holder: PlainHolder<'a>, name: &Property) -> Outcome<bool> {
        match self.plain_member(holder, name)? {
            Some(member) if !member.is_null() => Ok(true),
            member => Ok(self.globals.stand_in(holder.node, name.written())?.is_some() || member.is_some()),
        }
    }

    pub(super) fn select(
        &mut self,
        operand: &'a Expr,
        name: &'a Property,
        access: Access,
        scope: Scope<'_, 'a>,
    ) -> Outcome<Value<'a>> {
        let (field, is_optional) = self.look_up(operand, name, access, scope)?;
        match (field, access) {
            (field, Access::Presence) => Ok(field.is_some().into()),
            (field, _) if is_optional => Ok(Value::optional(field)),
            (Some(field), _) => self.meter.charge(1).map(|()| field),
            (None, _) => Err(not_set(name)),
        }
    }

    /// The field, and whether it is optional, as all that is read from an optional is.
    #[inline]
    pub(super) fn look_up(
        &mut self,
        operand: &'a Expr,
        name: &'a Property,
        access: Access,
        scope: Scope<'_, 'a>,
    ) -> Outcome<(Option<Value<'a>>, bool)> {
        let (is_optional, computed) = (access == Access::Optional, &mut None);
        if let Some(holder) = self.plain_holder(operand, scope) {
            let field = match self.plain_member(holder, name)? {
                Some(member) if !member.is_null() => Some(Value::read(member, Shape::UNTYPED, self.meter)?),
                member => self.globals.stand_in(holder.node, name.written())?.or(member.map(|_| Value::Null)),
            };
            return Ok((field, holder.is_optional || is_optional));
        }
        let (holder, is_in_optional) = match &operand.op {
            Op::Global(VARIABLES) => {
                return Ok((Some(self.variable(name.written())?), is_optional));
            }
            Op::Select(.., Access::Optional) => {
                *computed = self.optional(operand, scope)?;
                (computed.as_ref(), true)
            }
            _ => match self.operand(operand, scope, computed)? {
                Value::Optional(holder) => (holder.as_deref(), true),
                holder => (Some(holder), false),
            },
        };
        let Some(holder) = holder else { return Ok((None, true)) };
        Ok((self.field(holder, name, is_in_optional || access != Access::Value)?, is_in_optional || is_optional))
    }

    /// A macro's variable is lent where it is. Any other value is put into `computed`.
    #[inline]
    fn operand<'v>(
        &mut self,
        expr: &'a Expr,
        scope: Scope<'v, 'a>,
        computed: &'v mut Option<Value<'a>>,
    ) -> Outcome<&'v Value<'a>> {
        match expr.op {
            Op::Local(depth) => self.meter.work(1).and_then(|()| self.local(depth, scope)),
            _ => Ok(computed.insert(self.value(expr, scope)?)),
        }
    }

    #[inline]
    fn field(&mut self, holder: &Value<'a>, name: &'a Property, may_lack: bool) -> Outcome<Option<Value<'a>>> {
        let map = match holder {
            Value::Map(map) => map,
            _ if may_lack && !matches!(holder, Value::List(_)) => return Ok(None),
            _ => return Err(Failure::MISMATCH),
        };
        let field = map.field(name, self.meter)?;
        let Map::Data(node, _) = map else { return Ok(field) };
        if let Some(trail) = self.trail {
            trail.selects(node, name.written());
        }
        match field {
            None | Some(Value::Null) => Ok(self.globals.stand_in(node, name.written())?.or(field)),
            _ => Ok(field),
        }
    }

    pub(super) fn r#struct(
        &mut self,
        name: &'a str,
        fields: &'a [(String, Item)],
        scope: Scope<'_, 'a>,
    ) -> Outcome<Value<'a>> {
        self.meter.charge(MAP_COST)?;
        let mut entries = Entries::from([(NAME, name.into())]);
        for (field, item) in fields {
            entries.extend(self.item(item, scope)?.map(|value| (Key(field.as_str().into()), value)));
        }
        Ok(entries.into())
    }
}

#[cold]
fn not_set(name: &Property) -> Failure {
    Failure::Error(format!("it reads {:?}, which is not set", name.written()).into())
}

impl<'a> Map<'a> {
    /// Of a struct that an expression has built.
    pub fn struct_name(&self) -> Option<&str> {
        let Self::Built(entries) = self else { return None };
        match &entries[entries.binary_search_by(|entry| entry.0.cmp(&NAME)).ok()?] {
            (_, Value::String(name)) => Some(name),
            _ => None,
        }
    }

    /// The entries that an expression has put into a map or a struct.
    pub fn built_entries(&self) -> impl Iterator<Item = (&Value<'a>, &Value<'a>)> {
        let entries = if let Self::Built(entries) = self { Some(entries.iter()) } else { None };
        entries.into_iter().flatten().filter(|(key, _)| *key != NAME).map(|(key, value)| (&key.0, value))
    }
}
