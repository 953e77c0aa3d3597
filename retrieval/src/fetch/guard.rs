//! Decides which URLs and addresses a request may go to.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::FetchError;

/// Finds a name's addresses, and may block.
pub(super) type Lookup = fn(&str) -> io::Result<Vec<SocketAddr>>;

pub(super) fn system_lookup(name: &str) -> io::Result<Vec<SocketAddr>> {
    Ok((name, 0).to_socket_addrs()?.collect())
}

/// The blocks that IANA's special-purpose registry does not call globally reachable, and multicast.
const SPECIAL_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),       // this network
    ([10, 0, 0, 0], 8),      // private
    ([100, 64, 0, 0], 10),   // carrier-grade NAT
    ([127, 0, 0, 0], 8),     // loopback
    ([169, 254, 0, 0], 16),  // link-local
    ([172, 16, 0, 0], 12),   // private
    ([192, 0, 0, 0], 24),    // protocol assignments
    ([192, 0, 2, 0], 24),    // documentation
    ([192, 88, 99, 0], 24),  // 6to4 relays
    ([192, 168, 0, 0], 16),  // private
    ([198, 18, 0, 0], 15),   // benchmarking
    ([198, 51, 100, 0], 24), // documentation
    ([203, 0, 113, 0], 24),  // documentation
    ([224, 0, 0, 0], 3),     // multicast, reserved and broadcast
];

/// Names under these mean something only inside one network.
const LOCAL_DOMAINS: [&str; 6] = [
    ".localhost",
    ".localdomain",
    ".local",
    ".internal",
    ".lan",
    ".home.arpa",
];

/// Keeps requests on the public web, unless private hosts are allowed.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    allow_private_hosts: bool,
    allow_fake_ip: bool,
    lookup: Lookup,
}

impl Guard {
    pub(super) fn new(allow_private_hosts: bool, lookup: Lookup) -> Self {
        Self {
            allow_private_hosts,
            allow_fake_ip: false,
            lookup,
        }
    }

    pub(super) fn with_fake_ip(self, allow_fake_ip: bool) -> Self {
        Self {
            allow_fake_ip,
            ..self
        }
    }

    /// Checks all that needs no look-up, and drops the fragment, which is never sent.
    ///
    /// [`Url`] has already turned every spelling of an address into the address.
    pub(super) fn admit(self, mut url: Url) -> Result<Url, FetchError> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err(FetchError::Forbidden(format!(
                "only http and https are fetched, not {}",
                url.scheme()
            )));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(FetchError::Forbidden(
                "a URL that holds a user name or password is not fetched".into(),
            ));
        }
        match url.host() {
            Some(Host::Ipv4(address)) => self.check(address.into())?,
            Some(Host::Ipv6(address)) => self.check(address.into())?,
            Some(Host::Domain(name)) if !self.allow_private_hosts && is_local_name(name) => {
                return Err(refusal(name));
            }
            _ => {}
        }
        url.set_fragment(None);
        Ok(url)
    }

    /// A proxy looks names up for itself, so all that we can do is refuse one that is private
    /// from here. One that has no address here passes: many networks leave DNS to their proxy.
    pub(super) async fn admit_to_proxy(self, url: &Url) -> Result<(), FetchError> {
        match url.domain() {
            Some(name) if !self.allow_private_hosts => match self.addresses(name.into()).await {
                Err(refusal @ FetchError::Forbidden(_)) => Err(refusal),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    async fn addresses(self, name: String) -> Result<Vec<SocketAddr>, FetchError> {
        let found = admiralty_core::blocking(move || Ok((self.lookup)(&name))).await?;
        let found = found.map_err(|error| {
            FetchError::Unreachable(format!("its host's name was not found: {error}"))
        })?;
        for address in &found {
            self.check_resolved(address.ip())?;
        }
        Ok(found)
    }

    /// A "fake IP" VPN gives each name an address in the benchmarking block, and carries the request to the real host.
    fn check_resolved(self, address: IpAddr) -> Result<(), FetchError> {
        match address {
            IpAddr::V4(fake)
                if matches!(fake.octets(), [198, 18 | 19, ..]) && !self.allow_private_hosts =>
            {
                match self.allow_fake_ip {
                    true => Ok(()),
                    false => Err(FetchError::Forbidden(format!(
                        "its name leads to {fake}, as behind a \"fake IP\" VPN; if you use one, set allow_fake_ip = true under [web]"
                    ))),
                }
            }
            _ => self.check(address),
        }
    }

    fn check(self, address: IpAddr) -> Result<(), FetchError> {
        if self.allow_private_hosts || is_public(address) {
            Ok(())
        } else {
            Err(refusal(&address.to_string()))
        }
    }
}

/// As the client's resolver, the guard hands it the very addresses that it checked, so a name
/// cannot change its answer between the check and the connection.
impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let found = self.addresses(name.as_str().into());
        Box::pin(async move { Ok(Box::new(found.await?.into_iter()) as Addrs) })
    }
}

fn refusal(host: &str) -> FetchError {
    FetchError::Forbidden(format!(
        "it leads to {host}, which is not a public address; --allow-private-hosts permits that"
    ))
}

/// Whether `url` plainly names this machine.
pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        None => false,
    }
}

fn is_local_name(name: &str) -> bool {
    let name = name.trim_end_matches('.');
    !name.contains('.') || LOCAL_DOMAINS.iter().any(|domain| name.ends_with(domain))
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let within = |&(block, prefix): &([u8; 4], u32)| {
        (address.to_bits() ^ u32::from_be_bytes(block)).leading_zeros() >= prefix
    };
    !SPECIAL_V4.iter().any(within)
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| {
        is_public_v4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
    };
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => embedded(high, low),
        // Protocol assignments, Teredo among them, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        // ISATAP, under a global prefix.
        [0x2000..0x4000, _, _, _, 0 | 0x200, 0x5efe, high, low] => embedded(high, low),
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Classifies a URL. Nothing is looked up or sent.
    fn admit(url: &str, allow_private_hosts: bool) -> Result<String, String> {
        Guard::new(allow_private_hosts, |_| unreachable!())
            .admit(Url::parse(url).unwrap())
            .map(String::from)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn special_addresses_are_not_public() {
        let special = "0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255
            127.0.0.1 127.255.255.255 169.254.0.0 169.254.255.255 172.16.0.0 172.31.255.255
            192.0.0.8 192.0.2.1 192.88.99.1 192.168.255.255 198.18.0.0 198.19.255.255
            198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
            :: ::1 fe80::1 fec0::1 fc00::1 fdff::1 ff02::1 100::1 2001::1 2001:1ff::1 2001:db8::1
            3fff::1 5f00::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1
            64:ff9b:1::1 2002:7f00:1:: 2002:c0a8:101::1 2600::5efe:10.0.0.1";
        for address in special.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn their_neighbours_are_public() {
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255
            128.0.0.0 169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.1
            192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255
            2001:200::1 2001:db9::1 2600::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::";
        for address in public.split_whitespace() {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn no_spelling_hides_a_private_host() {
        let hosts = "2130706433 0x7f000001 0177.0.0.1 127.1 0x7f.1 0 127.0.0.1. %31%32%37.0.0.1
            １２７。０。０。１ [::1] [0:0:0:0:0:FFFF:7F00:1] LOCALHOST localhost. app.localhost
            intranet printer.local wiki.corp.internal router.home.arpa.";
        for host in hosts.split_whitespace() {
            let url = format!("http://{host}:8080/");
            let cause = admit(&url, false).unwrap_err();
            assert!(cause.contains("--allow-private-hosts"), "{host}: {cause}");
            assert!(admit(&url, true).is_ok(), "{host}");
        }
    }

    #[test]
    fn other_schemes_and_credentials_are_refused_even_with_private_hosts() {
        for url in ["file:///notes.txt", "ftp://example.org/", "data:,text"] {
            assert!(admit(url, true).unwrap_err().contains("only http and"));
        }
        for url in ["http://name@example.org/", "http://:hunter2@example.org/"] {
            let cause = admit(url, true).unwrap_err();
            assert!(cause.contains("password") && !cause.contains("hunter2"));
        }
    }

    #[test]
    fn a_public_url_loses_only_its_fragment() {
        assert_eq!(
            admit(" HTTPS://Example.org/a@b?c=d#e\n", false).as_deref(),
            Ok("https://example.org/a@b?c=d")
        );
    }

    #[test]
    fn a_fake_ip_vpn_opens_only_its_own_block_and_only_to_names() {
        let (guard, address) = (Guard::new(false, |_| unreachable!()), |text: &str| {
            text.parse().unwrap()
        });
        assert!(
            guard
                .check_resolved(address("198.19.0.7"))
                .unwrap_err()
                .to_string()
                .contains("allow_fake_ip")
        );
        let guard = guard.with_fake_ip(true);
        assert!(guard.check_resolved(address("198.19.0.7")).is_ok());
        assert!(
            guard.check_resolved(address("10.0.0.7")).is_err()
                && guard.check(address("198.19.0.7")).is_err()
        );
    }
}
