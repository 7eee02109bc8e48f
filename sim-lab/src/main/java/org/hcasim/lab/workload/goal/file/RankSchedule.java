package org.hcasim.lab.workload.goal.file;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.hcasim.core.Time;

/**
 * The operations of one rank, numbered from 0 in the order written, and their dependencies. They
 * are kept in arrays, since a trace has millions.
 */
public final class RankSchedule {
  /** A receive's source or tag that matches any. */
  public static final int ANY = -1;

  /** What an operation does. */
  public enum Verb {
    SEND,
    RECV,
    CALC
  }

  private static final Verb[] VERBS = Verb.values();

  // An operation is three words: its amount; its peer and tag; its line, verb, cpu and nic.
  private static final int WORDS = 3;

  private long[] words = new long[WORDS];
  private int size;

  /** Where each operation's entries in {@link #dependents} begin. */
  private int[] firstDependent = {};

  /** Twice an operation's number, plus 1 if it waits only for the start. */
  private int[] dependents = {};

  private final Tags tags;

  RankSchedule(Tags tags) {
    this.tags = tags;
  }

  public int size() {
    return size;
  }

  public Verb verb(int op) {
    return VERBS[(int) (words[WORDS * op + 2] >> 16) & 0xff];
  }

  /** The bytes of a send or receive, or the picoseconds of a calc. */
  public long amount(int op) {
    return words[WORDS * op];
  }

  public int peer(int op) {
    return (int) (words[WORDS * op + 1] >> Integer.SIZE);
  }

  /** A code that is equal for equal tags throughout the schedule, or {@link #ANY}. */
  public int tag(int op) {
    return (int) words[WORDS * op + 1];
  }

  public int cpu(int op) {
    return (int) (words[WORDS * op + 2] >> 8) & 0xff;
  }

  public int nic(int op) {
    return (int) words[WORDS * op + 2] & 0xff;
  }

  public int line(int op) {
    return (int) (words[WORDS * op + 2] >> Integer.SIZE);
  }

  /** For each operation, how many starts and ends it waits for. */
  public int[] dependencyCounts() {
    int[] counts = new int[size];
    for (int dependent : dependents) {
      counts[dependent >> 1]++;
    }
    return counts;
  }

  /** Visits the operations that wait for this one's start, or else those that wait for its end. */
  public void forDependents(int op, boolean onStart, IntConsumer action) {
    for (int at = firstDependent[op]; at < firstDependent[op + 1]; at++) {
      if (((dependents[at] & 1) == 1) == onStart) {
        action.accept(dependents[at] >> 1);
      }
    }
  }

  /** Such as {@code recv 8b from 3 tag 7 (line 12)}. */
  public String describe(int op) {
    String tagged = " tag " + tags.describe(tag(op));
    String what =
        switch (verb(op)) {
          case SEND -> "send " + amount(op) + "b to " + peer(op) + tagged;
          case RECV ->
              "recv " + amount(op) + "b from " + (peer(op) == ANY ? "any rank" : peer(op)) + tagged;
          case CALC -> "calc " + amount(op) / Time.NS;
        };
    return what + " (line " + line(op) + ")";
  }

  @SuppressWarnings("EnumOrdinal")
  void add(Verb verb, long amount, int peer, int tag, int cpu, int nic, int line) {
    if (WORDS * size == words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    words[WORDS * size] = amount;
    words[WORDS * size + 1] = (long) peer << Integer.SIZE | Integer.toUnsignedLong(tag);
    words[WORDS * size + 2] = (long) line << Integer.SIZE | (verb.ordinal() << 16 | cpu << 8 | nic);
    size++;
  }

  /**
   * Ends the rank. Dependency i makes {@code waiters[i]}, coded as a dependent, wait for {@code
   * awaited[i]}.
   */
  void close(int[] waiters, int[] awaited) {
    words = Arrays.copyOf(words, WORDS * size);
    firstDependent = new int[size + 1];
    for (int op : awaited) {
      firstDependent[op + 1]++;
    }
    for (int op = 0; op < size; op++) {
      firstDependent[op + 1] += firstDependent[op];
    }
    dependents = new int[waiters.length];
    int[] filled = firstDependent.clone();
    for (int i = 0; i < waiters.length; i++) {
      dependents[filled[awaited[i]]++] = waiters[i];
    }
  }

  /** An operation that depends on itself, through others or not; -1 if there is none. */
  int findCycle() {
    int[] counts = dependencyCounts();
    int[] free = new int[size];
    int freed = 0;
    for (int op = 0; op < size; op++) {
      if (counts[op] == 0) {
        free[freed++] = op;
      }
    }
    for (int i = 0; i < freed; i++) {
      for (int at = firstDependent[free[i]]; at < firstDependent[free[i] + 1]; at++) {
        if (--counts[dependents[at] >> 1] == 0) {
          free[freed++] = dependents[at] >> 1;
        }
      }
    }
    if (freed == size) {
      return -1;
    }
    // Each operation that is left waits for another such, so a long walk back ends in a cycle.
    int[] waitsFor = new int[size];
    int found = 0;
    for (int op = 0; op < size; op++) {
      for (int at = firstDependent[op]; counts[op] > 0 && at < firstDependent[op + 1]; at++) {
        found = dependents[at] >> 1;
        waitsFor[found] = op;
      }
    }
    for (int i = 0; i < size; i++) {
      found = waitsFor[found];
    }
    return found;
  }
}
