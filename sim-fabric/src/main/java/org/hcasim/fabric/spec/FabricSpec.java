package org.hcasim.fabric.spec;

import static org.hcasim.core.param.Unit.FRACTION;
import static org.hcasim.core.param.Unit.RATE;
import static org.hcasim.core.param.Unit.SIZE;
import static org.hcasim.core.param.Unit.TIME;

import java.util.List;
import org.hcasim.core.param.Param;
import org.jspecify.annotations.Nullable;

/** The {@code fabric} key of a scenario. A component is null if the user left its key out. */
public record FabricSpec(
    @Param(key = "layer", doc = "The link layer. By default the adapter's own.")
        @Nullable Layer layer,
    @Param(
            key = "topology",
            byDefault = "star",
            doc =
                "How hosts are joined: a cable between two, one switch, two or three tiers of switches, two tiers with separate leaves for each port number (`rail`), or the list in `links`.")
        TopologyKind topology,
    @Param(
            key = "k",
            min = "2",
            max = "64",
            doc =
                "The number of ports of each switch in a `fat_tree`. The tree has room for k^3/4 host ports. By default the smallest k that fits the hosts.")
        @Nullable Integer k,
    @Param(
            key = "leaves",
            min = "1",
            max = "4096",
            doc = "Leaf switches in a `leaf_spine`. By default as many as the hosts need.")
        @Nullable Integer leaves,
    @Param(
            key = "hosts_per_leaf",
            min = "1",
            max = "65536",
            doc =
                "Host ports on each leaf. By default the ports are divided evenly among `leaves`. Without that key, a leaf gets half of all ports, and at most 16. In a `rail` it gets 16.")
        @Nullable Integer hostsPerLeaf,
    @Param(
            key = "spines",
            min = "1",
            max = "256",
            doc =
                "Spine switches, each with one link to every leaf. By default as many as `oversubscription` requires.")
        @Nullable Integer spines,
    @Param(
            key = "oversubscription",
            min = "0.01",
            max = "1000",
            doc =
                "A leaf's bandwidth to hosts divided by its bandwidth to spines. It sets the rate of the uplinks. By default 1, unless `spines` or `uplink_rate` is given.")
        @Nullable Double oversubscription,
    @Param(
            key = "uplink_rate",
            unit = RATE,
            min = "1Mbps",
            max = "100000Gbps",
            doc = "The rate of leaf-to-spine links, in place of `oversubscription`.")
        @Nullable Long nominalUplinkBitsPerSecond,
    @Param(key = "links", doc = "The cables of the `links` topology.")
        @Nullable List<LinkSpec> links,
    @Param(
            key = "routing",
            doc =
                "How one of several shortest paths is chosen: by a hash of the flow (`ecmp`, the default on RoCE); by the destination, with equally many on each link (`destination`, the default on InfiniBand); for each packet at random (`spray`); or for each packet by the shortest queue (`adaptive`).")
        @Nullable RoutingKind routing,
    @Param(
            key = "reroute_delay",
            unit = TIME,
            min = "0ns",
            max = "3600s",
            doc =
                "The time from a link going down or coming up until the routes change. By default 10 ms.")
        @Nullable Long rerouteDelayPs,
    @Param(
            key = "rate",
            unit = RATE,
            min = "1Mbps",
            max = "100000Gbps",
            doc =
                "The rate of a link. On InfiniBand it is the nominal rate: 40Gbps is QDR, which carries 32 Gb/s of data. By default the adapter's.")
        @Nullable Long nominalBitsPerSecond,
    @Param(
            key = "link_delay",
            hint = "a cable takes 5 ns a metre",
            unit = TIME,
            byDefault = "10ns",
            min = "0ns",
            max = "1s",
            doc = "The one-way delay of each cable: 5 ns a metre.")
        long linkDelayPs,
    @Param(
            key = "link_overhead",
            unit = FRACTION,
            min = "0",
            max = "0.5",
            doc =
                "The share of an InfiniBand link that credit packets, delimiters and clock compensation take. By default 2.8% at EDR, which is 100 Gb/s with an adapter that has no higher rate, and otherwise 1%, as fitted to published runs.")
        @Nullable Double linkOverhead,
    @Param(
            key = "switch_delay",
            unit = TIME,
            min = "0ns",
            max = "1s",
            doc =
                "The delay through an idle switch. By default 130 ns on InfiniBand and 400 ns on RoCE.")
        @Nullable Long switchDelayPs,
    @Param(
            key = "forwarding",
            doc =
                "Whether a switch may start to forward a packet before all of it has arrived. By default it may (`cut_through`).")
        @Nullable Forwarding forwarding,
    @Param(
            key = "mtu",
            unit = SIZE,
            min = "256",
            max = "4096",
            powerOfTwo = true,
            hint = "an Ethernet MTU, such as 1500 or 9000, goes in fabric.ethernet_mtu",
            doc = "The largest payload of a packet. By default the adapter's largest.")
        @Nullable Integer mtuBytes,
    @Param(
            key = "ethernet_mtu",
            unit = SIZE,
            min = "352",
            max = "65535",
            doc = "The Ethernet MTU, such as 1500 or 9000; `mtu` is then the largest that fits.")
        @Nullable Integer ethernetMtuBytes,
    @Param(
            key = "extra_header",
            unit = SIZE,
            byDefault = "0",
            min = "0",
            max = "256",
            doc = "Further bytes in every packet: 4 for a VLAN tag, 20 for IPv6, 40 for a GRH.")
        int extraHeaderBytes,
    @Param(
            key = "lanes",
            byDefault = "8",
            min = "1",
            max = "15",
            doc =
                "Virtual lanes or priorities. Each has its own buffer and flow control, and a link serves them round robin.")
        int lanes,
    @Param(
            key = "sl_to_lane",
            doc =
                "The lane of each service level, starting with level 0. A level that is not listed uses its own number modulo `lanes`.")
        @Nullable List<Integer> slToLane,
    @Param(
            key = "buffer",
            unit = SIZE,
            min = "512",
            max = "16GiB",
            doc =
                "The buffer of each ingress port and lane, in switches and adapters. By default an adapter has the size in its profile. A switch has 128 KiB with credits, `pfc.xoff` plus headroom with PFC, and 256 KiB without flow control.")
        @Nullable Long bufferBytes,
    @Param(
            key = "flow_control",
            doc =
                "What keeps a buffer from overflowing. By default credits on InfiniBand and PFC on RoCE.")
        @Nullable FlowControlKind flowControl,
    @Param(key = "pfc", doc = "The thresholds of priority flow control.") @Nullable PfcSpec pfc,
    @Param(
            key = "congestion_control",
            byDefault = "none",
            doc = "Whether senders slow down when switches mark their packets.")
        CongestionControlKind congestionControl,
    @Param(key = "ecn", doc = "The queue depths at which switches set ECN marks.")
        @Nullable EcnSpec ecn,
    @Param(key = "dcqcn", doc = "How receivers and senders react to ECN marks.")
        @Nullable DcqcnSpec dcqcn,
    @Param(
            key = "loss",
            unit = FRACTION,
            byDefault = "0",
            min = "0",
            max = "1",
            doc = "The chance that a packet is lost on each link that it crosses.")
        double loss,
    @Param(
            key = "watch",
            doc =
                "Links to [record over time](fabric.md#watching-links), beside those that a verdict names; at most 64. `leaf0 -> spine1` is one link; `leaf0 <-> spine1`, a switch or hosts mean both directions of each cable. With this key, even as `[]`, the slowest flows' rates are recorded too.")
        @Nullable List<String> watch) {

  /** How hosts are joined. */
  public enum TopologyKind {
    DIRECT,
    STAR,
    LEAF_SPINE,
    FAT_TREE,
    RAIL,
    LINKS
  }

  /** How one of several shortest paths is chosen. */
  public enum RoutingKind {
    ECMP,
    DESTINATION,
    SPRAY,
    ADAPTIVE;

    /** Whether the packets of one flow take different paths, and so can overtake each other. */
    public boolean choosesPerPacket() {
      return this == SPRAY || this == ADAPTIVE;
    }
  }

  /** When a switch may start to send a packet on. */
  public enum Forwarding {
    CUT_THROUGH,
    STORE_AND_FORWARD
  }

  /** What keeps a buffer from overflowing. */
  public enum FlowControlKind {
    CREDIT,
    PFC,
    NONE
  }

  /** What slows senders down. */
  public enum CongestionControlKind {
    NONE,
    DCQCN
  }

  /** The largest MTU that fits {@code ethernet_mtu}, of which RoCE keeps 96 bytes for headers. */
  public int mtuWithinEthernetMtu() {
    return ethernetMtuBytes == null
        ? 4096
        : Math.min(4096, Integer.highestOneBit(ethernetMtuBytes - 96));
  }
}
