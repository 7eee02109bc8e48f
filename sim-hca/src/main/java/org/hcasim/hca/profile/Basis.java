package org.hcasim.hca.profile;

/** Where a number came from. */
public enum Basis {
  /** Stated by the maker, a specification or a driver's source. */
  DOCUMENTED,
  /** Chosen so that the model matches measurements. */
  FITTED,
  /** Reasoned, or carried over from a similar adapter. */
  ESTIMATED
}
