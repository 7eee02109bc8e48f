package org.hcasim.hca.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hcasim.hca.verbs.Errno;
import org.hcasim.hca.verbs.RefusedException;
import org.jspecify.annotations.Nullable;

/** An adapter's objects of one kind, by the numbers that it hands out. No number is used twice. */
final class NumberedTable<T> {
  private final String kind;
  private final int firstNumber;
  private final List<@Nullable T> entries = new ArrayList<>();

  NumberedTable(String kind, int firstNumber) {
    this.kind = kind;
    this.firstNumber = firstNumber;
  }

  int newNumber() {
    entries.add(null);
    return firstNumber + entries.size() - 1;
  }

  void put(int number, @Nullable T entry) {
    entries.set(number - firstNumber, entry);
  }

  @Nullable T find(int number) {
    int index = number - firstNumber;
    return index >= 0 && index < entries.size() ? entries.get(index) : null;
  }

  T get(int number) {
    T entry = find(number);
    if (entry == null) {
      throw new RefusedException(Errno.EINVAL, "this adapter has no " + kind + " " + number);
    }
    return entry;
  }

  Stream<T> stream() {
    return entries.stream().filter(Objects::nonNull);
  }
}
