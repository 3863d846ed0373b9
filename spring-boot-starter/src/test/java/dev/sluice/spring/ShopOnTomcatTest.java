package dev.sluice.spring;

import dev.sluice.spring.shop.Shop;

class ShopOnTomcatTest extends ShopCases {
  @Override
  Served start() {
    return Served.start(Served.Server.TOMCAT, Shop.class, "--spring.profiles.active=shop");
  }
}
