//! Strict mode's rules, and transactions that overlap.

use std::collections::BTreeMap;

use dynaglass::{Mode, Reply};
use serde_json::{Value, json};

use crate::common::{Client, NOW, error_name};
use crate::rig::{TABLE, list, rig};

fn item(sk: u32, tag: &str) -> Value {
    json!({"pk": {"S": "a"}, "sk": {"N": sk.to_string()}, "tag": {"S": tag}})
}

fn key(sk: u32) -> Value {
    json!({"pk": {"S": "a"}, "sk": {"N": sk.to_string()}})
}

fn strict() -> Client {
    let mut client = rig("pk:S,sk:N", &["local near pk:S,tag:S", "global far tag:S"], None);
    client.engine.set_mode(Mode::Strict, NOW);
    client
}

fn tags(client: &mut Client, mut input: Value) -> String {
    input["TableName"] = TABLE.into();
    input["Limit"] = 1.into();
    let mut tags: Vec<_> =
        client.all_pages("Scan", input).iter().map(|it| it["tag"]["S"].as_str().unwrap().to_owned()).collect();
    tags.sort();
    tags.concat()
}

#[test]
fn strict_reads_are_as_of_the_last_settle() {
    let mut client = strict();
    for (sk, tag) in [(1, "a"), (2, "b"), (4, "c")] {
        client.on("PutItem", json!({"Item": item(sk, tag)})).unwrap();
    }
    client.engine.settle(NOW);
    client.on("PutItem", json!({"Item": item(1, "x")})).unwrap();
    client.on("DeleteItem", json!({"Key": key(2)})).unwrap();
    client.on("PutItem", json!({"Item": item(3, "y")})).unwrap();
    client.advance(3_600_000);

    let eventual = [json!({}), json!({"IndexName": "near"}), json!({"IndexName": "far"})];
    assert_eq!(eventual.clone().map(|input| tags(&mut client, input)), ["abc"; 3]);
    assert_eq!(client.on("GetItem", json!({"Key": key(2)})).unwrap()["Item"], item(2, "b"));
    assert_eq!(tags(&mut client, json!({"ConsistentRead": true})), "cxy");
    assert_eq!(tags(&mut client, json!({"ConsistentRead": true, "IndexName": "near"})), "cxy");
    assert_eq!(client.inspect(None)["pendingIndexUpdates"], 3);

    let unsettled = client.engine.snapshot();
    client.engine.settle(NOW);
    assert_eq!(eventual.clone().map(|input| tags(&mut client, input)), ["cxy"; 3]);
    client.engine.restore(&unsettled, NOW);
    assert_eq!(eventual.clone().map(|input| tags(&mut client, input)), ["abc"; 3]);
    client.engine.set_mode(Mode::Realistic, NOW);
    client.engine.restore(&unsettled, NOW);
    assert!((0..20).all(|_| eventual.clone().map(|input| tags(&mut client, input)) == ["cxy"; 3]));
}

#[test]
fn strict_queries_match_a_copy_made_on_settling_while_partitions_split() {
    let (mut client, mut random) = (rig("pk:S,sk:N", &[], None), fastrand::Rng::with_seed(1));
    client.engine.set_mode(Mode::Strict, NOW);
    client.model(json!({"partitionBytes": 1024}));
    let (mut current, mut settled) = (BTreeMap::new(), BTreeMap::new());
    for _ in 0..600 {
        let sk = random.u32(..60);
        match random.u8(..40) {
            0 => {
                client.engine.settle(NOW);
                settled = current.clone();
            }
            1..10 => {
                client.on("DeleteItem", json!({"Key": key(sk)})).unwrap();
                current.remove(&sk);
            }
            _ => {
                let item = item(sk, &["a", "b"][random.usize(..2)].repeat(100));
                client.on("PutItem", json!({"Item": item})).unwrap();
                current.insert(sk, item);
            }
        }
        let (from, is_forward) = (random.u32(..60), random.bool());
        let query = json!({
            "TableName": TABLE, "Limit": 7, "ScanIndexForward": is_forward,
            "KeyConditionExpression": "pk = :pk AND sk >= :sk",
            "ExpressionAttributeValues": {":pk": {"S": "a"}, ":sk": {"N": from.to_string()}},
        });
        let mut expected: Vec<_> = settled.range(from..).map(|(_, item)| item.clone()).collect();
        if !is_forward {
            expected.reverse();
        }
        assert_eq!(client.all_pages("Query", query), expected);
    }
    assert!(list(&client.inspect(None)["partitions"]).len() > 4);
}

#[test]
fn strict_batches_leave_some_unprocessed_and_make_progress() {
    let mut client = strict();
    let writes: Vec<_> = (0..25).map(|sk| json!({"PutRequest": {"Item": item(sk, "a")}})).collect();
    let gets = json!({"Keys": (0..25).map(key).collect::<Vec<_>>(), "ConsistentRead": true});
    for (operation, mut left, name) in
        [("BatchWriteItem", json!(writes), "UnprocessedItems"), ("BatchGetItem", gets, "UnprocessedKeys")]
    {
        let mut sizes = Vec::new();
        while !left.is_null() {
            sizes.push(list(left.get("Keys").unwrap_or(&left)).len());
            left = client.ok(operation, json!({"RequestItems": {TABLE: left}}))[name][TABLE].clone();
        }
        assert_eq!(sizes, [25, 6, 1]);
    }
    assert_eq!(client.inspect(None)["items"], 25);
}

#[test]
fn a_transaction_holds_its_items_until_it_is_answered() {
    let mut client = rig("pk:S,sk:N", &[], None);
    let puts = |sks: [u32; 2]| json!({"TransactItems": sks.map(|sk| json!({"Put": {"TableName": TABLE, "Item": item(sk, "t")}}))});
    let reply = client.engine.submit("TransactWriteItems", puts([1, 2]).to_string().as_bytes(), NOW, &mut Vec::new());
    let Reply::Waiting { ticket } = reply else { panic!("answered at once") };

    assert_eq!(
        error_name(&client.on("PutItem", json!({"Item": item(1, "p")})).unwrap_err()),
        "TransactionConflictException"
    );
    let lost = client.request("TransactWriteItems", puts([3, 2])).unwrap_err();
    let codes: Vec<_> = list(&lost["CancellationReasons"]).iter().map(|reason| &reason["Code"]).collect();
    assert_eq!(codes, ["None", "TransactionConflict"]);
    assert!(
        client
            .request("TransactGetItems", json!({"TransactItems": [{"Get": {"TableName": TABLE, "Key": key(1)}}]}))
            .is_err()
    );
    client.on("GetItem", json!({"Key": key(1)})).unwrap();
    client.on("PutItem", json!({"Item": item(4, "p")})).unwrap();

    assert_eq!((client.engine.poll(NOW, &mut Vec::new()), client.engine.next_due()), (None, Some(10)));
    client.advance(10);
    assert_eq!(client.engine.poll(NOW, &mut Vec::new()), Some((ticket, 200)));
    client.on("PutItem", json!({"Item": item(1, "p")})).unwrap();
    assert_eq!(tags(&mut client, json!({"ConsistentRead": true})), "ppt");
}
