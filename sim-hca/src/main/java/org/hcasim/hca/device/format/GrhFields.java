package org.hcasim.hca.device.format;

import org.hcasim.hca.verbs.AddressAttributes;

/** The global route of a packet, as its GRH or IP header carries it. Objects are reused. */
public final class GrhFields {
  public int trafficClass;
  public int flowLabel;
  public int hopLimit;
  public long gidPrefix;
  public long gidInterface;

  public void copyFrom(GrhFields other) {
    trafficClass = other.trafficClass;
    flowLabel = other.flowLabel;
    hopLimit = other.hopLimit;
    gidPrefix = other.gidPrefix;
    gidInterface = other.gidInterface;
  }

  public void copyFrom(AddressAttributes.GlobalRoute other) {
    trafficClass = other.trafficClass();
    flowLabel = other.flowLabel();
    hopLimit = other.hopLimit();
    gidPrefix = other.gidPrefix();
    gidInterface = other.gidInterface();
  }
}
