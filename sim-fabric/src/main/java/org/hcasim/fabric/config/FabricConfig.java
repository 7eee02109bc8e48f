package org.hcasim.fabric.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableIntArray;
import java.lang.reflect.RecordComponent;
import java.util.Optional;
import org.hcasim.core.Time;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.congestion.CongestionControl;
import org.hcasim.fabric.congestion.EcnMarker;
import org.hcasim.fabric.link.LinkConfig;
import org.hcasim.fabric.spec.FabricSpec;
import org.hcasim.fabric.spec.FabricSpec.RoutingKind;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.fabric.topology.CableDefaults;
import org.hcasim.fabric.topology.Topology;

/**
 * A fabric's settings, checked and with every default decided.
 *
 * @param given the keys as the user wrote them
 * @param filledIn by key, the values that complete {@code given}
 * @param laneOfServiceLevel has all 16 service levels
 * @param ecn empty if switches mark no packets
 */
public record FabricConfig(
    FabricSpec given,
    ImmutableMap<String, Object> filledIn,
    Topology topology,
    CableDefaults cables,
    LinkConfig link,
    int lanes,
    ImmutableIntArray laneOfServiceLevel,
    RoutingKind routing,
    long rerouteDelayPs,
    Optional<EcnMarker> ecn,
    CongestionControl congestionControl) {

  public static final long DEFAULT_REROUTE_DELAY_PS = 10 * Time.MS;

  /**
   * Checks the keys, and fills in the defaults for this many host ports.
   *
   * @throws BadKeyException if keys contradict each other
   */
  public static FabricConfig resolve(FabricSpec given, AdapterDefaults adapters, int portCount) {
    return new SpecResolver(given, adapters).resolve(portCount);
  }

  public Layer layer() {
    return cables.layer();
  }

  /** The nominal rate of a cable that has none of its own. */
  public long nominalBitsPerSecond() {
    return cables.nominalBitsPerSecond();
  }

  public int mtuBytes() {
    return link.mtuBytes();
  }

  /** The given keys and the defaults that apply. Reading this back gives the same fabric. */
  public ObjectNode toJson() {
    ObjectNode written = Params.keysToJson(given);
    ObjectNode json = written.objectNode();
    for (RecordComponent component : FabricSpec.class.getRecordComponents()) {
      Param param = component.getAnnotation(Param.class);
      Object value = filledIn.getOrDefault(param.key(), written.get(param.key()));
      if (value != null) {
        json.set(param.key(), Params.toJson(value, param.unit()));
      }
    }
    return json;
  }
}
