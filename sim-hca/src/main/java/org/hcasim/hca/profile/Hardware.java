package org.hcasim.hca.profile;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.hcasim.core.param.Params;
import org.hcasim.hca.device.spec.AdapterSpec;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.host.bus.PcieSpec;
import org.hcasim.hca.host.cpu.CpuSpec;
import org.hcasim.hca.node.AdapterModel;

/**
 * A profile with every value checked and filled in.
 *
 * @param options of the family's {@code optionsType()}
 */
public record Hardware(
    Profile profile,
    PortSpec port,
    AdapterSpec adapter,
    Record options,
    PcieSpec pcie,
    CpuSpec cpu) {

  public AdapterModel<?> model() {
    return modelOf(profile.family());
  }

  private <O extends Record> AdapterModel<O> modelOf(Family<O> family) {
    return new AdapterModel<>(
        family, family.optionsType().cast(options), adapter, profile.partId());
  }

  /** The adapter as a scenario's {@code adapter} object that refers to no profile file. */
  public ObjectNode adapterJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (profile.builtIn() != null) {
      json.put("profile", profile.builtIn());
    }
    if (!profile.name().equals(profile.builtIn())) {
      json.put("name", profile.name());
    }
    json.put("family", profile.family().name());
    if (profile.partId()
        != (profile.builtIn() == null ? 0 : Profiles.named(profile.builtIn()).partId())) {
      json.put("part_id", profile.partId());
    }
    json.set("evidence", Params.toJson(profile.evidence()));
    return json.setAll(adapterValues());
  }

  /** The keys of the ports, the device and the family, in one object. */
  public ObjectNode adapterValues() {
    ObjectNode json = Params.keysToJson(port);
    json.setAll(Params.keysToJson(adapter));
    return json.setAll(Params.keysToJson(options));
  }
}
