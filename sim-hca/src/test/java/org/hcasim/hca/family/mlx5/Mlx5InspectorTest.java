package org.hcasim.hca.family.mlx5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.hca.family.mlx5.Benches.hex;

import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.hca.family.mlx5.inspect.Mlx5Inspector;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Vectors;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.verbs.QpType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class Mlx5InspectorTest {
  private final Annotator annotator = new Mlx5Inspector().annotator();

  @ParameterizedTest
  @ValueSource(strings = {"", "z64 "})
  void anErrorCqeOfEitherSize(String firstHalf) {
    Annotation cqe = annotation(firstHalf + "z54 8115 08 00beef 0102 5a d3");

    annotator.completion(cqe);

    assertThat(cqe.facts())
        .isEqualTo(
            Map.of(
                "status",
                "RETRY_EXC_ERR",
                "vendor_err",
                0x81L,
                "opcode",
                "RDMA_WRITE",
                "qpn",
                0xbeefL,
                "wqe_counter",
                258L,
                "queue",
                "send"));
    assertThat(cqe.notes()).singleElement().asString().contains("0x81", "no ACK");
    assertThat(cqe.problems()).isEmpty();
  }

  @Test
  void aWqeIsNoCqeAndACqeNoWqe() {
    Annotation wqe = annotation("00 0000 0a 000123 02 z8 00000008 0000aa00 0000000000001000 z32");
    Annotation cqe = annotation("z54 f905 00 000123 0000 00 e2");

    annotator.completion(wqe);
    annotator.send(cqe, new Annotator.Hints(QpType.RC, null, false));

    assertThat(wqe.problems()).isNotEmpty();
    assertThat(cqe.problems()).isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource("org.hcasim.hca.family.mlx5.Mlx5VectorsTest#vectors")
  void everyRecordedWqeIsUnderstood(Input vector) {
    assertThat(wqes(Vectors.run(vector, new Mlx5Inspector())))
        .allSatisfy(
            wqe -> {
              assertThat(wqe.problems()).isEmpty();
              assertThat(wqe.notes()).noneMatch(note -> note.contains("would fail"));
            });
  }

  @Test
  void aScriptShowsTheKernelsRegistrations() {
    ScriptResult result =
        Vectors.run(
            """
            {'family': 'mlx5', 'driver': 'kernel', 'qp': {'max_send_wr': 4, 'signature_offload': true},
             'posts': [{'queue': 'send', 'wrs': [
               {'opcode': 'REG_MR', 'reg_mr': {'addr': '0x10', 'length': 5000, 'pages': ['0x3000', '0x9000']}},
               {'opcode': 'REG_MR', 'reg_mr': {'access': ['REMOTE_READ']}, 'sg_list': [{'addr': 64, 'length': 33}]},
               {'opcode': 'REG_SIG_MR', 'sig_mr': {'memory': {'guard': 'ip_checksum', 'ref_tag': 9}},
                'sg_list': [{'addr': 0, 'length': 1024}, {'addr': 4096, 'length': 16}]}]}]}
            """,
            new Mlx5Inspector());

    assertThat(wqes(result).stream().flatMap(wqe -> wqe.fields().stream()))
        .map(field -> field.segment() + "/" + field.name() + "=" + field.value())
        .contains(
            "MTT/page 1=0x9000",
            "key context/log2 page size=12",
            "KLM 0/length=33",
            "repeat/times=2",
            "memory domain/guard=0x2 IP_CHECKSUM",
            "wire domain/protection=none",
            "PSV/reference tag=0x9");
  }

  @Test
  void theDriversEnvironmentVariablesSetOptions() {
    ScriptResult result =
        Vectors.run(
            """
            {'family': 'mlx5', 'qp': {},
             'env': {'MLX5_CQE_SIZE': '128', 'MLX5_SCATTER_TO_CQE': '0', 'MLX5_TOTAL_UUARS': '64'}}
            """,
            new Mlx5Inspector());

    assertThat(result.bench().setup().options())
        .isEqualTo(
            Benches.options("'cqe_size': 128, 'scatter_to_cqe': false, 'dedicated_registers': 52"));
    assertThatThrownBy(
            () ->
                Vectors.run(
                    "{'family': 'mlx5', 'qp': {}, 'env': {'MLX5_SHUTUP_B': '1'}}",
                    new Mlx5Inspector()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("MLX5_SHUT_UP_BF");
  }

  @Test
  void anyBytesAreAnnotatedWithinTheirBounds() {
    Random random = new Random(1);
    List<QpType> types = List.of(QpType.values());
    byte[] opcodes = HexFormat.of().parseHex("0108090a0e1011122025");
    for (int i = 0; i < 2000; i++) {
      byte[] bytes = new byte[8 + random.nextInt(300)];
      random.nextBytes(bytes);
      bytes[3] = opcodes[i % opcodes.length];
      bytes[7] &= 0x1f;
      Annotation annotation = new Annotation(bytes, ByteOrder.BIG_ENDIAN);
      Annotator.Hints hints =
          new Annotator.Hints(types.get(random.nextInt(types.size())), null, random.nextBoolean());

      annotator.send(annotation, hints);
      annotator.receive(annotation, hints);
      annotator.completion(annotation);

      assertThat(annotation.fields())
          .isNotEmpty()
          .allMatch(field -> field.offset() + field.lengthBytes() <= bytes.length);
    }
  }

  private static List<Annotation> wqes(ScriptResult result) {
    return result.steps().stream()
        .flatMap(step -> step.wqes().stream())
        .map(wqe -> wqe.annotation())
        .toList();
  }

  private static Annotation annotation(String bytes) {
    return new Annotation(HexFormat.of().parseHex(hex(bytes)), ByteOrder.BIG_ENDIAN);
  }
}
