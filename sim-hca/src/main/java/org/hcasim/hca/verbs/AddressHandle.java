package org.hcasim.hca.verbs;

/** {@code ibv_ah}. It is good only with the context that made it. */
public interface AddressHandle {
  AddressAttributes attributes();
}
