//! The IP and CIDR libraries. Unlike the fields of built-in kinds, they take no leading zeros or mapped addresses.

use std::net::IpAddr::{self, V4, V6};

use ipnet::IpNet;

use super::prelude::*;

pub const IP: Type = Type::Opaque("net.IP");
pub const CIDR: Type = Type::Opaque("net.CIDR");

pub fn overloads() -> Vec<Overload> {
    let of_text = |name, result| function(name, [Str], result).costs(Cost::Scan);
    let is = |name, test: fn(&IpAddr) -> bool| method(name, [IP], Bool).runs(move |call| Ok(test(call.ip(0)?).into()));
    let contains = |name, inner, cost| method(name, [CIDR, inner], Bool).costs(Cost::Range(cost));
    vec![
        of_text("ip", IP).runs(|call| parse_ip(call.text(0)?).map(Value::Ip)),
        of_text("isIP", Bool).runs(|call| Ok(parse_ip(call.text(0)?).is_ok().into())),
        of_text("ip.isCanonical", Bool)
            .costs(Cost::DoubleScan)
            .runs(|call| Ok((parse_ip(call.text(0)?)?.to_string() == call.text(0)?).into())),
        method("family", [IP], Int).runs(|call| Ok(Value::Int(if call.ip(0)?.is_ipv4() { 4 } else { 6 }))),
        is("isUnspecified", IpAddr::is_unspecified),
        is("isLoopback", IpAddr::is_loopback),
        is("isLinkLocalUnicast", is_link_local_unicast),
        is("isLinkLocalMulticast", is_link_local_multicast),
        is("isGlobalUnicast", is_global_unicast),
        of_text("cidr", CIDR).runs(|call| parse_cidr(call.text(0)?).map(Value::Cidr)),
        of_text("isCIDR", Bool).runs(|call| Ok(parse_cidr(call.text(0)?).is_ok().into())),
        method("ip", [CIDR], IP).runs(|call| Ok(Value::Ip(call.cidr(0)?.addr()))),
        method("masked", [CIDR], CIDR).runs(|call| Ok(Value::Cidr(call.cidr(0)?.trunc()))),
        method("prefixLength", [CIDR], Int).runs(|call| Ok(Value::Int(call.cidr(0)?.prefix_len().into()))),
        contains("containsIP", IP, 4).runs(|call| Ok(call.cidr(0)?.contains(call.ip(1)?).into())),
        contains("containsIP", Str, 4).runs(|call| Ok(call.cidr(0)?.contains(&parse_ip(call.text(1)?)?).into())),
        contains("containsCIDR", CIDR, 7).runs(|call| contains_range(*call.cidr(1)?, call)),
        contains("containsCIDR", Str, 7).runs(|call| contains_range(parse_cidr(call.text(1)?)?, call)),
    ]
}

fn contains_range<'a>(inner: IpNet, call: Arguments) -> Outcome<Value<'a>> {
    let outer = call.cidr(0)?;
    let is_seen = call.meter.has(Feature::CelContainsInnerRanges) || inner.addr() == outer.network();
    Ok((is_seen && outer.contains(&inner)).into())
}

fn parse_ip(text: &str) -> Outcome<IpAddr> {
    let address = text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address);
    address.ok_or(Failure::error("an IP address is malformed"))
}

fn parse_cidr(text: &str) -> Outcome<IpNet> {
    let range = text.split_once('/').and_then(|(address, length)| {
        let is_plain = length == "0" || !length.starts_with(['0', '+']);
        IpNet::new(parse_ip(address).ok()?, length.parse().ok().filter(|_| is_plain)?).ok()
    });
    range.ok_or(Failure::error("an address range is malformed"))
}

fn is_link_local_unicast(address: &IpAddr) -> bool {
    match address {
        V4(address) => address.is_link_local(),
        V6(address) => address.is_unicast_link_local(),
    }
}

fn is_link_local_multicast(address: &IpAddr) -> bool {
    match address {
        V4(address) => matches!(address.octets(), [224, 0, 0, _]),
        V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_global_unicast(address: &IpAddr) -> bool {
    let is_broadcast = matches!(address, V4(address) if address.is_broadcast());
    let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
    !(is_broadcast || is_special || is_link_local_unicast(address))
}
