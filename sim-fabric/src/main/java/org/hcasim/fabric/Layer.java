package org.hcasim.fabric;

/** The link layer. */
public enum Layer {
  IB,
  ROCE
}
