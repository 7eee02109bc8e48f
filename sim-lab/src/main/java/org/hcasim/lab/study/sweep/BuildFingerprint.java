package org.hcasim.lab.study.sweep;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.hcasim.core.Scheduler;
import org.hcasim.exec.ProgramRun;
import org.hcasim.fabric.link.Packet;
import org.hcasim.hca.verbs.Context;

/** Tells builds of the simulator apart by their code, where a version number would not. */
final class BuildFingerprint {
  private static final List<Class<?>> ONE_FROM_EACH_MODULE =
      List.of(
          Scheduler.class, Packet.class, Context.class, ProgramRun.class, BuildFingerprint.class);

  private BuildFingerprint() {}

  static String ofThisBuild() {
    return of(ONE_FROM_EACH_MODULE.stream().map(BuildFingerprint::locationOf).distinct().toList());
  }

  /** Of the simulator's classes and C source in these jars and folders. */
  static String of(List<Path> locations) {
    SortedMap<String, Long> checksums = new TreeMap<>();
    try {
      for (Path location : locations) {
        if (Files.isDirectory(location)) {
          addFolder(location, checksums);
        } else {
          addJar(location, checksums);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Hasher hasher = Hashing.sha256().newHasher();
    checksums.forEach((name, crc) -> hasher.putString(name, StandardCharsets.UTF_8).putLong(crc));
    return hasher.hash().toString();
  }

  private static void addJar(Path jar, Map<String, Long> checksums) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      zip.stream()
          .filter(entry -> isOwnCode(entry.getName()))
          .forEach(entry -> checksums.put(entry.getName(), entry.getCrc()));
    }
  }

  private static void addFolder(Path folder, Map<String, Long> checksums) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        String name = folder.relativize(file).toString().replace('\\', '/');
        if (isOwnCode(name)) {
          checksums.put(name, Hashing.crc32().hashBytes(Files.readAllBytes(file)).padToLong());
        }
      }
    }
  }

  private static boolean isOwnCode(String name) {
    return name.startsWith("org/hcasim/") && name.matches(".*\\.(class|c|h)");
  }

  private static Path locationOf(Class<?> type) {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
