package org.hcasim.lab.scenario;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Params;
import org.hcasim.hca.profile.Profile;
import org.jspecify.annotations.Nullable;

/** Values fitted to one machine. They outrank the profile's, and yield to the scenario's own. */
public record Calibration(
    @Param(key = "format", byDefault = "1", min = "1", doc = "The version of the file's format.")
        int format,
    @Param(key = "profile", doc = "The adapter that was fitted. Using another gives a finding.")
        @Nullable String profile,
    @Param(
            key = "setup",
            doc = "The link and hops of the fit, as options. perftest notes a run on others.")
        @Nullable String setup,
    @Param(key = "notes", byDefault = "[]", doc = "What was fitted to what, and how well.")
        List<String> notes,
    @Param(key = "adapter", doc = "Adapter keys.") @Nullable Input adapter,
    @Param(key = "pcie", doc = "Bus keys.") @Nullable Input pcie,
    @Param(key = "cpu", doc = "CPU keys.") @Nullable Input cpu,
    @Param(key = "fit", doc = "A record of the fit, for people; no run reads it.")
        @Nullable Input fit) {
  public static final int FORMAT = 1;

  /** From a file relative to {@code folder}, or from the file's content written in place. */
  public static Calibration read(Input fileOrObject, Path folder) {
    Input content =
        fileOrObject.isObject() ? fileOrObject : JsonReader.read(fileOrObject.existingFile(folder));
    Params.checkFormat(content, FORMAT);
    return Params.bind(Calibration.class, content);
  }

  Profile appliedTo(Profile base) {
    return base.overlaidWith(adapter)
        .overlaidWith(Profile.PCIE, pcie)
        .overlaidWith(Profile.CPU, cpu);
  }
}
