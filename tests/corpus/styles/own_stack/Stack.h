#pragma once

// A linked stack, since the STL one is not allowed.
template <typename T>
class Stack {
    struct Node {
        T item;
        Node* below;
    };
    Node* head = nullptr;

public:
    ~Stack() {
        while (!empty()) pop();
    }
    bool empty() const { return head == nullptr; }
    T& top() { return head->item; }
    void push(const T& item) { head = new Node{item, head}; }
    void pop() {
        Node* old = head;
        head = head->below;
        delete old;
    }
};
