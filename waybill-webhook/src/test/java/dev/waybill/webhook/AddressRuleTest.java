package dev.waybill.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here looks up a name or opens a socket. */
class AddressRuleTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "0.255.255.255",
                "10.0.0.1",
                "100.64.0.0",
                "100.127.255.255",
                "127.0.0.1",
                "127.255.0.9",
                "168.63.129.16",
                "169.254.169.254",
                "172.16.0.0",
                "172.31.255.255",
                "192.0.0.192",
                "192.0.2.1",
                "192.168.1.1",
                "198.19.255.255",
                "198.51.100.7",
                "203.0.113.7",
                "224.0.0.1",
                "255.255.255.255",
                "[::]",
                "[::1]",
                "[::127.0.0.1]",
                "[::ffff:10.0.0.1]",
                "[::FFFF:a9fe:a9fe]",
                "[::ffff:0:a00:1]",
                "[64:ff9b::10.0.0.1]",
                "[64:ff9b:1::1]",
                "[100::1]",
                "[2001::1]",
                "[2001:db8::1]",
                "[2002:7f00:1::]",
                "[3fff::1]",
                "[fc00::1]",
                "[fd00:ec2::254]",
                "[fe80::1]",
                "[fec0::1]",
                "[ff02::1]"
            })
    void aSpecialAddressIsRefused(String literal) throws UnknownHostException {
        assertThat(AddressRule.isPublic(InetAddress.getByName(literal))).isFalse();
        assertThat(AddressRule.mayBePublic(literal)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.0.0.0",
                "9.255.255.255",
                "11.0.0.0",
                "100.63.255.255",
                "100.128.0.0",
                "172.15.255.255",
                "172.32.0.0",
                "198.20.0.0",
                "223.255.255.255",
                "[::ffff:11.0.0.1]",
                "[64:ff9b::11.0.0.1]",
                "[2001:200::1]",
                "[2a00::1]"
            })
    void theirNeighboursArePublic(String literal) throws UnknownHostException {
        assertThat(AddressRule.isPublic(InetAddress.getByName(literal))).isTrue();
        assertThat(AddressRule.mayBePublic(literal)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2130706433",
                "0x7f000001",
                "0X7F.1",
                "017700000001",
                "0177.0.0.1",
                "127.1",
                "11.0.0.1.",
                "0",
                "[fe80::1%25eth0]",
                "localhost",
                "LOCALHOST.",
                "app.localhost"
            })
    void anotherSpellingIsRefusedUnread(String host) {
        assertThat(AddressRule.mayBePublic(host)).isFalse();
    }

    @Test
    void aMappedAddressThatAResolverLeavesAsIpv6IsRefused() throws UnknownHostException {
        byte[] mapped = HexFormat.of().parseHex("00000000000000000000ffff7f000001");

        assertThat(AddressRule.isPublic(java.net.Inet6Address.getByAddress(null, mapped, 0)))
                .isFalse();
    }

    @Test
    void aNameIsLeftToItsAddresses() {
        assertThat(List.of("hooks.example", "1.example", "0x.example", "notlocalhost"))
                .allMatch(AddressRule::mayBePublic);
    }
}
