package org.hcasim.lab.inspect;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Params;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.inspect.script.ScriptRunner;
import org.hcasim.hca.profile.Hardware;
import org.hcasim.hca.profile.Profiles;

/** Reads {@code inspect} scripts, and makes the runner that knows every family and profile. */
public final class Scripts {
  private static final int MAX_SCRIPTS = 1000;

  private Scripts() {}

  /** One object, JSON Lines, or a list of objects. */
  public static List<Input> read(String text, String source) {
    List<Input> values = JsonReader.readAll(text, source);
    List<Input> scripts =
        values.size() == 1 && values.get(0).isList() ? values.get(0).items() : values;
    if (scripts.isEmpty() || scripts.size() > MAX_SCRIPTS) {
      throw new BadInputException(
          source + ": a file holds 1 to " + MAX_SCRIPTS + " scripts, not " + scripts.size());
    }
    return scripts;
  }

  /** Profile files are found relative to {@code folder}. */
  public static ScriptRunner runner(Path folder) {
    return new ScriptRunner(
        Families.inspectors(),
        adapter -> {
          Hardware hardware = Profiles.read(adapter, folder).bind();
          return new ScriptRunner.Adapter(
              hardware.profile().family().name(),
              adapter.replacedBy(Params.keysToJson(hardware.options())),
              hardware.port().layers().contains(Layer.IB) ? Layer.IB : Layer.ROCE);
        });
  }
}
