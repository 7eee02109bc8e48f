package org.hcasim.lab.verdict;

import com.google.common.primitives.Longs;

/** The remedies that bring a risk about: those that change a key, to more than {@code above}. */
public record Trigger(String path, long above) {
  /** Any change of the key. */
  public static Trigger of(String path) {
    return new Trigger(path, Long.MIN_VALUE);
  }

  boolean isPulledBy(Remedy remedy) {
    return remedy.changes().stream()
        .filter(change -> change.path().equals(path))
        .map(change -> Longs.tryParse(change.value()))
        .anyMatch(count -> count == null || count > above);
  }
}
