package dev.waybill.spring.bank;

import org.springframework.data.jpa.repository.JpaRepository;

public interface Entries extends JpaRepository<Entry, String> {}
