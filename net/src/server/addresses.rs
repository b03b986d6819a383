//! Who a connection is from, and how many each has.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::rc::Rc;

use ipnet::IpNet;

use crate::{Error, Result};

/// Addresses and networks.
pub(super) struct Networks(Vec<IpNet>);

/// What counts as one sender: an IPv4 address, or an IPv6 /64, since one household has all of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sender(pub IpAddr);

/// Counts what is under way, in all and for each sender.
#[derive(Clone)]
pub(super) struct Census {
    most: usize,
    most_each: usize,
    counts: Rc<RefCell<(usize, HashMap<Sender, usize>)>>,
}

/// One of those, until it is dropped.
pub(super) struct Seat {
    census: Census,
    sender: Option<Sender>,
}

impl Networks {
    pub fn parse(setting: &str, texts: &[String]) -> Result<Self> {
        let parse = |text: &String| {
            let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
            network.map_err(|_| Error::Settings(format!("`{text}` in `{setting}` is no address or network")))
        };
        texts.iter().map(parse).collect::<Result<_>>().map(Self)
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// Goes back through what these proxies have forwarded, to the first address that is not one of them.
    pub fn behind<'a>(&self, peer: IpAddr, forwarded: impl DoubleEndedIterator<Item = &'a str>) -> IpAddr {
        let parse =
            |hop: &str| hop.parse().or_else(|_| hop.parse::<std::net::SocketAddr>().map(|own| own.ip())).ok();
        let mut hops = forwarded.rev().map(|hop| parse(hop.trim()));
        let earlier = |&address: &IpAddr| hops.next().flatten().filter(|_| self.contains(address));
        std::iter::successors(Some(peer), earlier).last().unwrap_or(peer)
    }
}

impl From<IpAddr> for Sender {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(long) => Ipv6Addr::from_bits(long.to_bits() >> 64 << 64).into(),
            short => short,
        })
    }
}

impl Census {
    pub fn new(most: usize, most_each: usize) -> Self {
        Self { most, most_each, counts: Rc::default() }
    }

    /// With no sender, it counts only towards the total.
    pub fn admit(&self, sender: Option<Sender>) -> Option<Seat> {
        let (all, each) = &mut *self.counts.borrow_mut();
        if *all >= self.most || sender.is_some_and(|own| each.get(&own).unwrap_or(&0) >= &self.most_each) {
            return None;
        }
        *all += 1;
        sender.into_iter().for_each(|own| *each.entry(own).or_default() += 1);
        Some(Seat { census: self.clone(), sender })
    }

    pub fn count(&self) -> usize {
        self.counts.borrow().0
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let (all, each) = &mut *self.census.counts.borrow_mut();
        *all -= 1;
        if let Some(own) = self.sender
            && let Some(count @ 2..) = each.remove(&own)
        {
            each.insert(own, count - 1);
        }
    }
}
