package org.hcasim.lab.workload.operations.script;

import org.hcasim.lab.workload.spec.StepSpec;

/**
 * What one party does for one step, towards one target.
 *
 * @param round the index of its item in the list of steps; moves of one round run side by side
 * @param step its step's index among all the steps of the operation
 * @param key the step's path within the workload
 * @param to the same as {@code by} for a compute or a wait
 */
public record Move(int round, int step, String key, StepSpec spec, int by, int to) {}
