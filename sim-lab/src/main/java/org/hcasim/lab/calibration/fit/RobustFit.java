package org.hcasim.lab.calibration.fit;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;

/**
 * Minimises a pseudo-Huber loss by Gauss-Newton steps. The loss is quadratic in a small residual
 * and linear in a large one, so that one outlier cannot dominate. A simulated time changes in steps
 * of one poll, so the derivatives are taken over a wide interval.
 *
 * <p>The linear algebra is that of Commons Math. Its Levenberg-Marquardt optimiser, given the same
 * loss and derivatives, stops at slightly different values, which would change the calibration that
 * the same measurements give.
 */
public final class RobustFit {
  /** The relative difference between repeated runs on one machine. */
  static final double NOISE = 0.02;

  /** A mean error from which a fit counts as poor. */
  static final double POOR = 0.1;

  private static final int MAX_STEPS = 8;
  private static final int REWEIGHTINGS = 20;

  /** A parameter's bounds, and a change that is wide enough to show its effect. */
  public record Range(double min, double max, double step) {
    double clamp(double value) {
      return Math.max(min, Math.min(max, value));
    }
  }

  private final UnaryOperator<double[]> residuals;
  private final Range[] ranges;

  public RobustFit(UnaryOperator<double[]> residuals, Range... ranges) {
    this.residuals = residuals;
    this.ranges = ranges;
  }

  /** A column for each parameter: what one step of it does to the residuals. */
  RealMatrix effects(double[] at, double[] residualsThere) {
    RealMatrix effects = new Array2DRowRealMatrix(residualsThere.length, at.length);
    for (int k = 0; k < at.length; k++) {
      double sign = at[k] + ranges[k].step() > ranges[k].max() ? -1 : 1;
      double[] moved = at.clone();
      moved[k] += sign * ranges[k].step();
      RealVector change = vector(residuals.apply(moved)).subtract(vector(residualsThere));
      effects.setColumnVector(k, change.mapMultiply(sign));
    }
    return effects;
  }

  /**
   * As {@link #minimise}. A parameter has no slope while another limit hides it, so if the fit
   * stays poor, this tries each parameter at other scales and goes on from the best.
   */
  double[] search(double[] start) {
    double[] best = minimise(start);
    double[] bestResiduals = residuals.apply(best);
    double bestLoss = loss(bestResiduals);
    if (bestLoss < POOR * bestResiduals.length) {
      return best;
    }
    double[] restart = null;
    for (int k = 0; k < best.length; k++) {
      for (double factor : new double[] {0.25, 0.5, 2, 4, 8, 16}) {
        double[] tried = best.clone();
        tried[k] = ranges[k].clamp(factor * Math.max(best[k], ranges[k].step()));
        double triedLoss = loss(residuals.apply(tried));
        if (triedLoss < 0.99 * bestLoss) {
          restart = tried;
          bestLoss = triedLoss;
        }
      }
    }
    return restart == null ? best : minimise(restart);
  }

  public double[] minimise(double[] start) {
    double[] best = start;
    double[] bestResiduals = residuals.apply(best);
    for (int round = 0; round < MAX_STEPS && !isExact(bestResiduals); round++) {
      double[] steps = boundedSteps(best, effects(best, bestResiduals), vector(bestResiduals));
      double lossBefore = loss(bestResiduals);
      for (double share = 1; share > 0.1 && loss(bestResiduals) >= lossBefore; share /= 2) {
        double[] tried = new double[best.length];
        for (int k = 0; k < tried.length; k++) {
          tried[k] = ranges[k].clamp(best[k] + share * steps[k] * ranges[k].step());
        }
        double[] triedResiduals = residuals.apply(tried);
        if (loss(triedResiduals) < lossBefore) {
          best = tried;
          bestResiduals = triedResiduals;
        }
      }
      if (loss(bestResiduals) > 0.99 * lossBefore) {
        break;
      }
    }
    return best;
  }

  /**
   * Holds each parameter that is at a bound and would cross it, and solves again for the others.
   */
  private double[] boundedSteps(double[] at, RealMatrix effects, RealVector residualsThere) {
    double[] steps = steps(effects, residualsThere);
    for (int k = 0; k < at.length; k++) {
      if (steps[k] < 0 ? at[k] <= ranges[k].min() : at[k] >= ranges[k].max()) {
        effects.setColumn(k, new double[effects.getRowDimension()]);
        steps = steps(effects, residualsThere);
      }
    }
    return steps;
  }

  /** The steps that would be best if the effects were linear, by reweighted least squares. */
  private static double[] steps(RealMatrix effects, RealVector residualsThere) {
    RealVector steps = new ArrayRealVector(effects.getColumnDimension());
    for (int pass = 0; pass < REWEIGHTINGS; pass++) {
      RealVector weights =
          effects.operate(steps).add(residualsThere).map(r -> 1 / Math.sqrt(Math.hypot(r, NOISE)));
      RealMatrix weighted = effects.copy();
      for (int row = 0; row < weights.getDimension(); row++) {
        weighted.setRowVector(row, effects.getRowVector(row).mapMultiply(weights.getEntry(row)));
      }
      RealVector wanted = residualsThere.ebeMultiply(weights).mapMultiply(-1);
      steps = new SingularValueDecomposition(weighted).getSolver().solve(wanted);
    }
    return steps.toArray();
  }

  private static boolean isExact(double[] residuals) {
    return Arrays.stream(residuals).allMatch(r -> Math.abs(r) < NOISE / 10);
  }

  private static double loss(double[] residuals) {
    return Arrays.stream(residuals).map(r -> Math.hypot(r, NOISE) - NOISE).sum();
  }

  private static RealVector vector(double[] values) {
    return new ArrayRealVector(values);
  }
}
