package org.hcasim.hca.verbs;

/** Why a driver refused a call. */
public enum Errno {
  ENOMEM,
  EINVAL,
  EOPNOTSUPP
}
