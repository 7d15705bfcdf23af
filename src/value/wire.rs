//! Converts between the compact form and the wire's `{"S": "…"}` JSON.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use smallvec::SmallVec;

use super::encode::by_name;
use super::view::take_value;
use super::{DEPTH_MAX, Encoder, Item, Kind, NumberError, OwnedValue, Value, number};
use crate::json::{Json, JsonKind, List, Object, ToJson, write_text};
use crate::sort::sort_by;

const NAME_BYTES_MAX: usize = 65_535;

/// Why JSON is not an attribute value.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueError {
    /// JSON of the wrong type.
    Unexpected {
        found: JsonKind,
        expected: JsonKind,
    },
    Base64 {
        length: usize,
    },
    NoType,
    SeveralTypes,
    NullIsFalse,
    Number {
        error: NumberError,
        text: String,
    },
    EmptySet(Kind),
    /// The members are as they were sent; the one at `repeat` is the first that an earlier one equals.
    RepeatedMember {
        kind: Kind,
        members: Vec<String>,
        repeat: usize,
    },
    EmptyName,
    NameTooLarge,
    TooDeep,
}

type Result<T> = std::result::Result<T, ValueError>;

impl Item {
    pub fn from_json(json: Json) -> Result<Self> {
        let mut encoder = Encoder::with_capacity(256);
        read_attributes(json, 0, &mut encoder)?;
        Ok(encoder.into_item())
    }
}

impl OwnedValue {
    pub fn from_json(json: Json) -> Result<Self> {
        Self::read(json, 1)
    }

    /// One of ExpressionAttributeValues, which may be a level deeper than an item can hold.
    pub fn operand_from_json(json: Json) -> Result<Self> {
        Self::read(json, 0)
    }

    fn read(json: Json, depth: usize) -> Result<Self> {
        let mut encoder = Encoder::with_capacity(32);
        read_value(json, depth, &mut encoder)?;
        take_value(&mut encoder.bytes().as_slice()).map(Value::to_owned).ok_or(ValueError::NoType)
    }
}

fn expect(json: Json, expected: JsonKind) -> Result<Json> {
    match json.kind() {
        found if found == expected => Ok(json),
        JsonKind::Absent => Err(ValueError::NoType),
        found => Err(ValueError::Unexpected { found, expected }),
    }
}

/// The name of an attribute, at any depth.
pub fn check_name(name: &[u8]) -> Result<()> {
    match name.len() {
        0 => Err(ValueError::EmptyName),
        1..=NAME_BYTES_MAX => Ok(()),
        _ => Err(ValueError::NameTooLarge),
    }
}

fn read_attributes(json: Json, depth: usize, out: &mut Encoder) -> Result<()> {
    let members = expect(json, JsonKind::Object)?.members();
    let mut members: SmallVec<[_; 16]> = members.map(|(name, value)| (name.as_bytes(), value)).collect();
    for (name, value) in by_name(&mut members) {
        check_name(name)?;
        out.name(name);
        read_value(value, depth + 1, out).map_err(|fault| earlier_fault(json, name, depth).unwrap_or(fault))?;
    }
    Ok(())
}

/// Attributes are read in order of name, but the fault to report is the first that was sent. This looks at those sent
/// before `name` and not yet read.
#[cold]
fn earlier_fault(json: Json, name: &[u8], depth: usize) -> Option<ValueError> {
    let earlier = json.members().take_while(|(other, _)| other.as_bytes() != name);
    let mut unread = earlier.filter(|(other, _)| other.as_bytes() > name);
    let mut unused = Encoder::with_capacity(0);
    unread.find_map(|(_, value)| read_value(value, depth + 1, &mut unused).err())
}

fn read_value(json: Json, depth: usize, out: &mut Encoder) -> Result<()> {
    if depth > DEPTH_MAX {
        return Err(ValueError::TooDeep);
    }
    let members = expect(json, JsonKind::Object)?.members();
    let mut typed = members.filter_map(|(name, content)| Some((Kind::from_name(name)?, content.present()?)));
    let (kind, content) = typed.next().ok_or(ValueError::NoType)?;
    if typed.next().is_some() {
        return Err(ValueError::SeveralTypes);
    }
    match kind {
        Kind::S | Kind::N | Kind::B => return read_scalar(kind, content, out),
        Kind::Bool => out.value(Value::boolean(expect(content, JsonKind::Bool)?.is_true())),
        Kind::Null if expect(content, JsonKind::Bool)?.is_true() => out.value(Value::NULL),
        Kind::Null => return Err(ValueError::NullIsFalse),
        Kind::M => return out.nest(kind, |out| read_attributes(content, depth, out)),
        Kind::L => {
            let mut elements = expect(content, JsonKind::Array)?.elements();
            return out.nest(kind, |out| elements.try_for_each(|element| read_value(element, depth + 1, out)));
        }
        Kind::SS | Kind::NS | Kind::BS => return read_set(kind, expect(content, JsonKind::Array)?, out),
    }
    Ok(())
}

fn read_scalar(kind: Kind, json: Json, out: &mut Encoder) -> Result<()> {
    let text = expect(json, JsonKind::Text)?.str().unwrap_or_default();
    match kind {
        Kind::N => {
            out.value(number::parse(text).map_err(|error| ValueError::Number { error, text: text.into() })?.view())
        }
        Kind::B => out
            .nest(kind, |out| BASE64.decode_vec(text, out.bytes()))
            .map_err(|_| ValueError::Base64 { length: text.len() })?,
        _ => out.value(Value::string(text)),
    }
    Ok(())
}

fn read_set(kind: Kind, json: Json, out: &mut Encoder) -> Result<()> {
    let mut sent = Encoder::with_capacity(64);
    json.elements().try_for_each(|member| read_scalar(kind.member().unwrap_or(kind), member, &mut sent))?;
    let mut members: SmallVec<[_; 8]> = Value { kind, payload: sent.bytes() }.elements().zip(0..).collect();
    sort_by(&mut members, |a, b| a.0.payload.cmp(b.0.payload));
    if members.is_empty() {
        return Err(ValueError::EmptySet(kind));
    }
    if let Some(repeat) = members.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1).min() {
        let members = json.elements().filter_map(Json::str).map(String::from).collect();
        return Err(ValueError::RepeatedMember { kind, members, repeat });
    }
    out.nest(kind, |out| members.iter().for_each(|(member, _)| out.value(*member)));
    Ok(())
}

impl ToJson for Value<'_> {
    fn write_json(&self, out: &mut Vec<u8>) {
        // Arrays of known length are written without a call to copy them.
        match self.kind {
            Kind::S => out.extend_from_slice(br#"{"S":"#),
            Kind::N => out.extend_from_slice(br#"{"N":"#),
            Kind::B => out.extend_from_slice(br#"{"B":"#),
            Kind::Bool => out.extend_from_slice(br#"{"BOOL":"#),
            Kind::Null => out.extend_from_slice(br#"{"NULL":"#),
            Kind::L => out.extend_from_slice(br#"{"L":"#),
            Kind::M => out.extend_from_slice(br#"{"M":"#),
            Kind::SS => out.extend_from_slice(br#"{"SS":"#),
            Kind::NS => out.extend_from_slice(br#"{"NS":"#),
            Kind::BS => out.extend_from_slice(br#"{"BS":"#),
        }
        write_content(*self, out);
        out.push(b'}');
    }
}

fn write_content(value: Value, out: &mut Vec<u8>) {
    match value.kind {
        Kind::S => write_text(value.payload, out),
        Kind::N => {
            out.push(b'"');
            number::write(value.payload, out);
            out.push(b'"');
        }
        Kind::B => write_text(BASE64.encode(value.payload).as_bytes(), out),
        Kind::Bool => (value.payload == [1]).write_json(out),
        Kind::Null => true.write_json(out),
        Kind::L => List::new(out).extend(value.elements()),
        Kind::M => {
            let mut object = Object::new(out);
            for (name, value) in value.attributes() {
                value.write_json(object.name(name));
            }
        }
        Kind::SS | Kind::NS | Kind::BS => {
            let mut list = List::new(out);
            value.elements().for_each(|member| write_content(member, list.element()));
        }
    }
}

impl ToJson for OwnedValue {
    fn write_json(&self, out: &mut Vec<u8>) {
        self.view().write_json(out);
    }
}

impl ToJson for Item {
    fn write_json(&self, out: &mut Vec<u8>) {
        write_content(self.view(), out);
    }
}
