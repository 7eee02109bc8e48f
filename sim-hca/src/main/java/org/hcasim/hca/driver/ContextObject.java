package org.hcasim.hca.driver;

/** A CQ, an SRQ or a domain. It belongs to one context, whose other objects may use it. */
public interface ContextObject {
  Platform platform();

  Users users();
}
