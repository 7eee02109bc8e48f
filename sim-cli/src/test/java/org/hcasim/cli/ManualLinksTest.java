package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the links between the manual's pages, and from them to the checkout's other files. */
class ManualLinksTest {
  private static final Path README = Invocation.CHECKOUT.resolve("README.md");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<String> broken = brokenLinks(README);
    for (Path page : pages()) {
      broken.addAll(brokenLinks(page));
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    String readme = Files.readString(README);
    String tables = readme.substring(readme.indexOf("## Manual"));

    assertThat(pages())
        .isNotEmpty()
        .allSatisfy(page -> assertThat(tables).contains("(docs/" + page.getFileName()));
  }

  @Test
  void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
    String text = "# 1. A `b`?\n```\n# c\n```\n[x](#1-a-b) [x](a.md#c) [x](b.md) [x](a.md)\n";

    assertThat(brokenLinks(Files.writeString(folder.resolve("a.md"), text)))
        .containsExactly("a.md: a.md#c", "a.md: b.md");
  }

  private static List<Path> pages() throws IOException {
    return MoreFiles.listFiles(README.resolveSibling("docs")).stream()
        .filter(file -> file.toString().endsWith(".md"))
        .toList();
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : matches(LOCAL_LINK, page)) {
      String[] fileAndAnchor = link.split("#", 2);
      Path target = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);
      if (!Files.exists(target)
          || (fileAndAnchor.length == 2 && !anchors(target).contains(fileAndAnchor[1]))) {
        broken.add(page.getFileName() + ": " + link);
      }
    }
    return broken;
  }

  /** The anchors that GitHub gives the page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return matches(HEADING, page).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<String> matches(Pattern pattern, Path page) throws IOException {
    String prose = Files.readString(page).replaceAll("(?ms)^```.*?^```", "");
    return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
  }
}
