package org.hcasim.hca.family.mlx5.inspect;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.hcasim.core.param.Input;
import org.hcasim.hca.inspect.script.ScriptValues;

/** Turns the environment variables of the real user driver into this family's options. */
final class ScriptEnvironment {
  private static final String PREFER_BLUEFLAME = "MLX5_POST_SEND_PREFER_BF";
  private static final String NO_BLUEFLAME = "MLX5_SHUT_UP_BF";
  private static final String REGISTERS = "MLX5_TOTAL_UUARS";
  private static final String DEDICATED = "MLX5_NUM_LOW_LAT_UUARS";
  private static final String SIGNATURE = "MLX5_QP_SIGNATURE";
  private static final String SCATTER = "MLX5_SCATTER_TO_CQE";
  private static final String CQE_SIZE = "MLX5_CQE_SIZE";

  /** This variable only removes locks, so it changes none of the bytes that the driver writes. */
  private static final String SINGLE_THREADED = "MLX5_SINGLE_THREADED";

  private static final int MAX_REGISTERS = 4096;
  private static final int MAX_SHARED = 12;

  private ScriptEnvironment() {}

  static Input toOptions(Input typed) {
    Input env =
        ScriptValues.object(
            typed,
            PREFER_BLUEFLAME,
            NO_BLUEFLAME,
            REGISTERS,
            DEDICATED,
            SIGNATURE,
            SCATTER,
            CQE_SIZE,
            SINGLE_THREADED);
    ObjectNode options = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<String, Input> variable : env.members().entrySet()) {
      String value = variable.getValue().text();
      switch (variable.getKey()) {
        case PREFER_BLUEFLAME -> options.put("prefer_blueflame", !value.equals("0"));
        case NO_BLUEFLAME -> options.put("blueflame", value.equals("0"));
        case SIGNATURE -> options.put("wqe_signature", true);
        case SCATTER -> options.put("scatter_to_cqe", !value.equals("0"));
        case CQE_SIZE -> options.put("cqe_size", value);
        case REGISTERS, DEDICATED -> {
          int total = ScriptValues.count(env, REGISTERS, 16, 1, MAX_REGISTERS);
          int asked = ScriptValues.count(env, DEDICATED, Math.min(4, total - 1), 0, total - 1);
          int dedicated = Math.max(asked, total - MAX_SHARED);
          options.put("dedicated_registers", dedicated).put("shared_registers", total - dedicated);
        }
        default -> {}
      }
    }
    return env.replacedBy(options);
  }
}
