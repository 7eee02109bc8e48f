package org.hcasim.hca.driver;

/** Which of a family's drivers a host runs. */
public enum DriverKind {
  USER,
  KERNEL,
  UDAPL
}
