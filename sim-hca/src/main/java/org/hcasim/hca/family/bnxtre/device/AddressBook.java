package org.hcasim.hca.family.bnxtre.device;

import org.hcasim.hca.verbs.AddressAttributes;
import org.jspecify.annotations.Nullable;

/** The addresses that set-up has filed, which UD WQEs name by number. */
interface AddressBook {
  @Nullable AddressAttributes find(int number);
}
