//! Numbers against `bigdecimal`, keys against tuples, and the ordered map against the case that ruled out `im` 15.

use bigdecimal::{BigDecimal, Zero};
use dynaglass::json::{Document, ToJson};
use dynaglass::value::{Item, KeyBuilder, OwnedValue, number};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Mostly near each other in magnitude, so that sums often fit; runs of nines and zeros make carries.
fn decimal() -> impl Strategy<Value = String> {
    let digits = prop_oneof!["[0-9]{1,38}", "[09]{1,38}", "[0-9]{1,3}"];
    (any::<bool>(), digits, prop_oneof![-4..4, -130..88])
        .prop_map(|(negative, digits, exponent)| format!("{}{digits}e{exponent}", if negative { "-" } else { "" }))
}

fn fits(number: &BigDecimal) -> bool {
    number.is_zero() || (number.normalized().digits() <= 38 && (-130..=125).contains(&number.order_of_magnitude()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn numbers_print_order_and_add_exactly(a in decimal(), b in decimal(), subtract: bool) {
        let (exact_a, exact_b): (BigDecimal, BigDecimal) = (a.parse()?, b.parse()?);
        let (a, b) = (OwnedValue::number(&a).unwrap(), OwnedValue::number(&b).unwrap());
        prop_assert_eq!(a.view().text(), exact_a.normalized().to_plain_string());
        prop_assert_eq!(a.view().compare(b.view()), Some(exact_a.cmp(&exact_b)));

        let exact = if subtract { exact_a - exact_b } else { exact_a + exact_b };
        let sum = number::add(a.view().payload, b.view().payload, subtract).ok().map(|sum| sum.view().to_owned());
        prop_assert_eq!(sum, fits(&exact).then(|| OwnedValue::number(&exact.normalized().to_plain_string()).unwrap()));
    }

    #[test]
    fn numbers_become_floats(text in decimal(), bits: u32) {
        let to_f64 = |text: &str| OwnedValue::number(text).unwrap().view().to_f64().unwrap();
        let nearest: f64 = text.parse()?;
        prop_assert!((to_f64(&text) - nearest).abs() <= nearest.abs() * 1e-14);
        // A vector that is read from an index and written again stays the same.
        let float = Some(f32::from_bits(bits)).filter(|float| float.is_finite()).unwrap_or_default();
        prop_assert_eq!(to_f64(&float.to_string()) as f32, float);
    }

    #[test]
    fn keys_sort_as_their_attributes_do_and_come_apart_again(
        pair in [(); 2].map(|()| prop::collection::vec(prop::collection::vec(prop::sample::select(vec![0u8, 1, 255]), 1..4), 2))
    ) {
        let keys = pair.clone().map(|parts| {
            let mut key = KeyBuilder::default();
            parts.iter().for_each(|part| key.push(part));
            key.finish()
        });
        prop_assert_eq!(keys[0].cmp(&keys[1]), pair[0].cmp(&pair[1]));
        prop_assert_eq!(&keys[0].parts().collect::<Vec<_>>(), &pair[0]);
    }

    #[test]
    fn damaged_item_bytes_are_refused_or_still_an_item(at: prop::sample::Index, byte: u8) {
        let json = br#"{"a":{"L":[{"N":"-1.5"},{"M":{"k":{"BOOL":true}}}]},"b":{"NS":["1","20"]},"c":{"S":"text"}}"#;
        let mut bytes = Item::from_json(Document::parse(json).unwrap().root()).unwrap().bytes().to_vec();
        *at.get_mut(&mut bytes) = byte;
        if let Some(item) = Item::from_bytes(&bytes) {
            prop_assert!(serde_json::from_slice::<serde_json::Value>(&item.to_json()).is_ok());
        }
    }
}

#[test]
fn a_number_costs_a_byte_for_each_pair_of_digits_around_its_point() {
    for (text, bytes) in
        [("0", 1), ("1", 2), ("1e125", 2), ("123456", 4), ("3.14159", 5), ("-1", 3), ("0.5", 2), ("1.5", 3)]
    {
        assert_eq!(OwnedValue::number(text).unwrap().view().size(), bytes, "{text}");
    }
}

#[test]
fn a_reversed_range_of_the_ordered_map_loses_nothing() {
    let map: im::OrdMap<u32, ()> = (0..2177u32).map(|key| (key, ())).collect();
    assert!(map.range::<_, u32>(..).rev().map(|(key, _)| *key).eq((0..2177).rev()));
}
