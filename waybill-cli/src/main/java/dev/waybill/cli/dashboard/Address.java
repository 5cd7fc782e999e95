package dev.waybill.cli.dashboard;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** Where a server listens. Port 0 is any that is free. */
public record Address(InetAddress host, int port) {
    public static final int DEFAULT_PORT = 8470;
    public static final String LOOPBACK = "127.0.0.1";

    public Address {
        checkedPort(port);
    }

    public static int checkedPort(int port) {
        if (port < 0 || port > 65_535) {
            throw new IllegalArgumentException("Give a port from 1 to 65535, or 0 for any that is free.");
        }
        return port;
    }

    public static InetAddress resolve(String name) {
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("Give one of this machine's addresses to bind to, or 0.0.0.0 for all.");
        }
    }

    /** One that works on this machine. */
    public String url() {
        String name = host.isAnyLocalAddress() ? LOOPBACK : host.getHostAddress();
        return "http://" + (name.contains(":") ? "[" + name + "]" : name) + ":" + port + "/";
    }
}
