//! The four operations of DynamoDB Streams.

use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use xxhash_rust::xxh3::xxh3_64;

use super::records::{self, Audience, Position};
use super::shapes::{LONG_ARN, PAGE_LIMIT};
use super::{Timestamp, describe, find, page, text_of};
use crate::api::Operation;
use crate::api::arn::{self, Arn};
use crate::api::shape::{NAME, Shape, integer, optional, required, text};
use crate::database::Database;
use crate::error::{Result, StreamError};
use crate::json::{Json, Object};
use crate::table::stream::Stream;

const ITERATOR_LIFE_MS: u64 = 15 * 60 * 1000;
const RECORDS_MAX: i64 = 1000;
const PAGE_BYTES_MAX: usize = 1024 * 1024;

const SHARD_ID: Shape = text(28, 65);
const ITERATOR_TYPE: Shape =
    Shape::Enum(&["AFTER_SEQUENCE_NUMBER", "LATEST", "AT_SEQUENCE_NUMBER", "TRIM_HORIZON", "AT_TIMESTAMP"]);
const SHARD_FILTER: Shape =
    Shape::Struct(&[optional("Type", &Shape::Enum(&["CHILD_SHARDS"])), optional("ShardId", &SHARD_ID)]);

pub const OPERATIONS: &[Operation] = &[
    Operation {
        name: "ListStreams",
        shape: &Shape::Struct(&[
            optional("TableName", &NAME),
            optional("Limit", &PAGE_LIMIT),
            optional("ExclusiveStartStreamArn", &LONG_ARN),
        ]),
        run: list_streams,
    },
    Operation {
        name: "DescribeStream",
        shape: &Shape::Struct(&[
            required("StreamArn", &LONG_ARN),
            optional("Limit", &PAGE_LIMIT),
            optional("ExclusiveStartShardId", &SHARD_ID),
            optional("ShardFilter", &SHARD_FILTER),
        ]),
        run: describe_stream,
    },
    Operation {
        name: "GetShardIterator",
        shape: &Shape::Struct(&[
            required("StreamArn", &LONG_ARN),
            required("ShardId", &SHARD_ID),
            required("ShardIteratorType", &ITERATOR_TYPE),
            optional("SequenceNumber", &text(21, 40)),
            optional("Timestamp", &Shape::Double),
        ]),
        run: get_shard_iterator,
    },
    Operation {
        name: "GetRecords",
        shape: &Shape::Struct(&[
            required("ShardIterator", &text(1, 2048)),
            optional("Limit", &integer(1, RECORDS_MAX)),
        ]),
        run: get_records,
    },
];

fn parse_arn(text: &str) -> Result<Rc<str>> {
    Arn::of_part(text, "stream").ok_or(StreamError::Arn)?
}

fn stream<'a>(database: &'a Database, text: &str) -> Result<&'a Stream> {
    let arn = parse_arn(text)?;
    let table = Arn::parse(text).map_or("", |arn| arn.table);
    Ok(database.state.streams_of(table).find(|stream| stream.arn == arn).ok_or(StreamError::NotFound(arn.clone()))?)
}

/// Ids ascend in the order of the shards' opening.
fn shard_id(stream: &Stream, shard: usize) -> String {
    let serial = (xxh3_64(stream.arn.as_bytes()) as u32 >> 1) + shard as u32;
    format!("shardId-{:020}-{serial:08x}", stream.shards[shard].opened)
}

/// The shards that can still be read, by position.
fn shards(stream: &Stream, now: u64) -> impl Iterator<Item = usize> {
    (0..stream.shards.len()).filter(move |&shard| !stream.shards[shard].is_gone(now))
}

fn shard_called(stream: &Stream, id: &str, now: u64) -> Result<usize> {
    Ok(shards(stream, now).find(|&shard| shard_id(stream, shard) == id).ok_or(StreamError::NoShard)?)
}

fn list_streams(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let table = request.get("TableName").str();
    let after = request.get("ExclusiveStartStreamArn").str().map(parse_arn).transpose()?.unwrap_or_default();
    let streams = database.state.streams().filter(|stream| table.is_none_or(|table| &*stream.table == table));
    let mut arns: Vec<&str> = streams.map(|stream| &*stream.arn).collect();
    crate::sort::sort(&mut arns);
    if let Some(table) = table.filter(|_| arns.is_empty()) {
        find(database, table)?;
    }
    let (arns, last) = page(&mut arns.into_iter().filter(|arn| *arn > &*after), request.get("Limit"));
    response.optional("LastEvaluatedStreamArn", last);
    let mut list = response.list("Streams");
    for arn in arns {
        let table = Arn::parse(arn).map(|arn| arn.table);
        list.object().field("StreamArn", arn).optional("TableName", table).field("StreamLabel", arn::label(arn));
    }
    Ok(())
}

fn describe_stream(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let (stream, now) = (stream(database, &text_of(request, "StreamArn"))?, database.now().elapsed);
    let parent = match request.get("ShardFilter").present().map(|it| (it.get("Type").str(), it.get("ShardId").str())) {
        None => None,
        Some((Some(_), Some(id))) => Some(shard_called(stream, id, now)?),
        Some(_) => return Err(StreamError::Filter.into()),
    };
    let after = request.get("ExclusiveStartShardId").str().unwrap_or_default();
    let mut wanted = shards(stream, now).filter(|&shard| {
        (parent.is_none() || stream.shards[shard].parent == parent) && *shard_id(stream, shard) > *after
    });
    let (wanted, last) = page(&mut wanted, request.get("Limit"));

    let out = &mut response.object("StreamDescription");
    out.field("StreamArn", &stream.arn)
        .field("StreamLabel", arn::label(&stream.arn))
        .field("StreamStatus", if stream.closed.is_some() { "DISABLED" } else { "ENABLED" })
        .field("StreamViewType", stream.view.name())
        .field("CreationRequestDateTime", Timestamp(stream.created))
        .field("TableName", &stream.table)
        .optional("LastEvaluatedShardId", last.map(|shard| shard_id(stream, shard)));
    describe::key_schema(&stream.key, out);
    let mut list = out.list("Shards");
    for shard in wanted {
        let (own, number) = (&stream.shards[shard], |sequence| Position { shard, sequence }.number());
        list.object()
            .field("ShardId", shard_id(stream, shard))
            .optional("ParentShardId", own.parent.map(|parent| shard_id(stream, parent)))
            .object("SequenceNumberRange")
            .field("StartingSequenceNumber", number(own.first))
            .optional("EndingSequenceNumber", own.end.map(|(sequence, _)| number(sequence)));
    }
    Ok(())
}

fn get_shard_iterator(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let (kind, now) = (text_of(request, "ShardIteratorType"), database.now());
    let (number, timestamp) = (request.get("SequenceNumber").str(), Timestamp::read(request.get("Timestamp")));
    if number.is_some() != kind.ends_with("SEQUENCE_NUMBER") {
        return Err(StreamError::SequenceNumberUse.into());
    }
    if timestamp.is_some() != (&*kind == "AT_TIMESTAMP") {
        return Err(StreamError::TimestampUse.into());
    }
    let stream = stream(database, &text_of(request, "StreamArn"))?;
    let shard = shard_called(stream, &text_of(request, "ShardId"), now.elapsed)?;
    let (own, latest) = (&stream.shards[shard], stream.sequence + 1);
    let horizon = own.horizon(now.elapsed);
    let sequence = match (number, timestamp) {
        (Some(number), _) => {
            let range = own.first..=own.end.map_or(stream.sequence, |(sequence, _)| sequence);
            let position = Position::of_number(number).filter(|it| it.shard == shard && range.contains(&it.sequence));
            position.ok_or_else(|| StreamError::SequenceNumber(number.into()))?.sequence
                + u64::from(kind.starts_with("AFTER"))
        }
        (_, Some(wall)) if wall > now.wall => return Err(StreamError::FutureTimestamp.into()),
        // Records are stamped with whole seconds.
        (_, Some(wall)) => own.first_since(records::stamp(wall.saturating_add(999))).unwrap_or(latest).max(horizon),
        _ if &*kind == "LATEST" => latest,
        _ => horizon,
    };
    if sequence < horizon {
        return Err(StreamError::Trimmed.into());
    }
    response.field("ShardIterator", iterator(&stream.arn, Position { shard, sequence }, now.elapsed));
    Ok(())
}

fn get_records(database: &mut Database, request: Json, response: &mut Object) -> Result<()> {
    let (text, now) = (text_of(request, "ShardIterator"), database.now().elapsed);
    let (arn, mut next, issued) = read_iterator(&text).ok_or(StreamError::Iterator)?;
    if now.saturating_sub(issued) > ITERATOR_LIFE_MS {
        return Err(StreamError::IteratorExpired.into());
    }
    let stream = stream(database, arn)?;
    let shard = stream.shards.get(next.shard).ok_or(StreamError::NoShard)?;
    if next.sequence < shard.horizon(now) {
        return Err(StreamError::Trimmed.into());
    }
    let limit = request.get("Limit").int().unwrap_or(RECORDS_MAX) as usize;
    let mut page = shard.records_from(next.sequence).map(|record| (next.shard, record)).take(limit);
    let last = records::write(stream, &mut page, Audience::Client, PAGE_BYTES_MAX, response);
    drop(page);
    next.sequence = last.map_or(next.sequence, |last| last + 1);
    if shard.end.is_none() || shard.records_from(next.sequence).next().is_some() {
        response.field("NextShardIterator", iterator(arn, next, now));
    }
    Ok(())
}

/// Holds all that it needs, so it can be used any number of times. It is sealed with a checksum.
fn iterator(arn: &str, next: Position, issued: u64) -> String {
    let content = format!("{} {} {issued}", next.shard, next.sequence);
    let checksum = xxh3_64(format!("{arn} {content}").as_bytes());
    format!("{arn}|1|{}", BASE64_STANDARD.encode(format!("{content} {checksum}")))
}

fn read_iterator(text: &str) -> Option<(&str, Position, u64)> {
    let (arn, sealed) = text.split_once("|1|")?;
    let content = String::from_utf8(BASE64_STANDARD.decode(sealed).ok()?).ok()?;
    let mut numbers = content.split(' ').map(|number| number.parse::<u64>().ok());
    let (next, issued) = (Position { shard: numbers.next()?? as usize, sequence: numbers.next()?? }, numbers.next()??);
    (iterator(arn, next, issued) == text).then_some((arn, next, issued))
}
