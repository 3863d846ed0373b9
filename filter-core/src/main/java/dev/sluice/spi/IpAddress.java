package dev.sluice.spi;

/// An IP address, as rules read it. It comes from [ServerRequest#parseAddress] alone, and
/// `toString` gives its text.
public interface IpAddress {}
