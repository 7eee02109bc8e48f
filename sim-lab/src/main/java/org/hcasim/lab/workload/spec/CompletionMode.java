package org.hcasim.lab.workload.spec;

/** How a thread learns of completions. */
public enum CompletionMode {
  POLL,
  EVENT
}
