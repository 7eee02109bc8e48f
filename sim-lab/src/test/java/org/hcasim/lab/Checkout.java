package org.hcasim.lab;

import java.nio.file.Path;

/** The repository that is being tested. */
public final class Checkout {
  private Checkout() {}

  public static Path path(String relative) {
    return Path.of(System.getProperty("hcasim.checkout"), relative).normalize();
  }
}
