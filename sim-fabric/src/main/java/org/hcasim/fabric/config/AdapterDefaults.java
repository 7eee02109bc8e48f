package org.hcasim.fabric.config;

import org.hcasim.fabric.spec.Layer;

/** What the adapters offer for the keys that a scenario leaves out. */
public record AdapterDefaults(Layer layer, long nominalBitsPerSecond, int mtuBytes) {}
