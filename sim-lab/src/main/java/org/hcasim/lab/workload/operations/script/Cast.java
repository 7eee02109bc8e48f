package org.hcasim.lab.workload.operations.script;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Names;
import org.hcasim.hca.node.Host;
import org.hcasim.lab.cluster.Cluster;
import org.hcasim.lab.cluster.HostSelector;

/**
 * The hosts that take part in the operations between one caller and its callee, numbered from 0.
 * They are called parties.
 */
public final class Cast {
  public static final int CALLER = 0;
  public static final int CALLEE = 1;

  private static final List<String> WORDS = List.of("caller", "callee");

  private final Cluster cluster;
  private final List<Host> hosts = new ArrayList<>();
  private final Map<Host, Integer> parties = new HashMap<>();

  public Cast(Cluster cluster, Host caller, Host callee) {
    this.cluster = cluster;
    party(caller);
    party(callee);
  }

  public List<Host> hosts() {
    return Collections.unmodifiableList(hosts);
  }

  /** The parties that a step's {@code by} or {@code to} names. Bad input is put down to the key. */
  List<Integer> select(HostSelector selector, String key) {
    String word = Names.match(selector.toString(), WORDS);
    if (word != null) {
      return List.of(WORDS.indexOf(word));
    }
    try {
      return cluster.hosts(selector).stream().map(this::party).toList();
    } catch (BadInputException e) {
      throw new BadKeyException(key, "expected caller, callee or hosts: " + e.getMessage());
    }
  }

  /** Such as {@code the callee}, or {@code replica[1]}. */
  String name(int party) {
    return party < WORDS.size() ? "the " + WORDS.get(party) : hosts.get(party).name();
  }

  private int party(Host host) {
    return parties.computeIfAbsent(
        host,
        same -> {
          hosts.add(host);
          return hosts.size() - 1;
        });
  }
}
